/** The benchmark's loop and report, and what it asks of jobs and contenders. */
@NullMarked
package io.warmsort.bench;

import org.jspecify.annotations.NullMarked;
