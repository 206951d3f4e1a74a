/** Pure functions from a job and device facts to an algorithm, its tuning and the bytes it needs. */
@NullMarked
package io.warmsort.daemon.plan;

import org.jspecify.annotations.NullMarked;
