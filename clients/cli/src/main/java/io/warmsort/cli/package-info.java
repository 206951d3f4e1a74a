/** The command line: one class for each command. */
@NullMarked
package io.warmsort.cli;

import org.jspecify.annotations.NullMarked;
