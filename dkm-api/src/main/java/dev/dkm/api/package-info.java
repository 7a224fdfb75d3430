/** What every user meets: options, models, predictions and errors. */
package dev.dkm.api;
