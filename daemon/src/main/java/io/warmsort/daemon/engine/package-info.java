/** What every back end offers the scheduler. */
@NullMarked
package io.warmsort.daemon.engine;

import org.jspecify.annotations.NullMarked;
