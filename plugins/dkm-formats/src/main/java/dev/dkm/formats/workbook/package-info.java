/** Reads workbooks. */
package dev.dkm.formats.workbook;
