/** Budgets, pools and reference-counted buffers. */
@NullMarked
package io.warmsort.daemon.memory;

import org.jspecify.annotations.NullMarked;
