/** What callers ask for, as validated immutable records, and the ways it can fail. */
@NullMarked
package io.warmsort.daemon.job;

import org.jspecify.annotations.NullMarked;
