/**
 * The nodes behind formulas, and the conversion of options. Only dkm-api, dkm-engine and dkm-core
 * may use it.
 */
package dev.dkm.api.internal;
