/** What the driver wrappers share. */
@NullMarked
package io.warmsort.ffi;

import org.jspecify.annotations.NullMarked;
