/** What a plugin implements, and what the host gives it. */
package dev.dkm.api.spi;
