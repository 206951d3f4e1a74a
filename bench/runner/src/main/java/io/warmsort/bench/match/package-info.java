/** The matching benchmarks, their inputs and their reference. */
@NullMarked
package io.warmsort.bench.match;

import org.jspecify.annotations.NullMarked;
