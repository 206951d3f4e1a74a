/** The sorting benchmark. */
@NullMarked
package io.warmsort.bench.sort;

import org.jspecify.annotations.NullMarked;
