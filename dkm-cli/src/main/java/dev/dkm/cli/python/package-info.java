/** What the Python package needs in order to move data in bulk. It is no API. */
package dev.dkm.cli.python;
