/** What the daemon and its clients must agree on beyond the messages. */
@NullMarked
package io.warmsort.protocol;

import org.jspecify.annotations.NullMarked;
