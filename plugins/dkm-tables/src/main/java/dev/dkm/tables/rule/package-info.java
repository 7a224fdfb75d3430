/** What a table's own rows show that its author meant. */
package dev.dkm.tables.rule;
