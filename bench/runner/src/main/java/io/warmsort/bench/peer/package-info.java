/** Peers that run in processes of their own. */
@NullMarked
package io.warmsort.bench.peer;

import org.jspecify.annotations.NullMarked;
