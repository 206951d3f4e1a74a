/** Inputs and result checks for tests and benchmarks, written apart from the code that they judge. */
@NullMarked
package io.warmsort.workloads;

import org.jspecify.annotations.NullMarked;
