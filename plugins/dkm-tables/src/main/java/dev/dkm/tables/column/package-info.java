/** Numbers, dates, categories and strings, and tables that are a Gram matrix. */
package dev.dkm.tables.column;
