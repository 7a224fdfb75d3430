/** The entry point: reads data, fits models and loads them. */
package dev.dkm.core;
