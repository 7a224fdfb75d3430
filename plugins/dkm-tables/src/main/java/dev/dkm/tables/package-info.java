/** What tables need, as a plugin: kinds of column, rules, warps and learners. */
package dev.dkm.tables;
