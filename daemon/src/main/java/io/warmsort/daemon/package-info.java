/** Configuration, wiring and readiness. */
@NullMarked
package io.warmsort.daemon;

import org.jspecify.annotations.NullMarked;
