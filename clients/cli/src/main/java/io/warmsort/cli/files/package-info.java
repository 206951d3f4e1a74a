/** Reads and writes users' array files. */
@NullMarked
package io.warmsort.cli.files;

import org.jspecify.annotations.NullMarked;
