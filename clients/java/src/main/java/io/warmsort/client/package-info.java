/** The Java client. Start at {@link io.warmsort.client.Warmsort}. */
@NullMarked
package io.warmsort.client;

import org.jspecify.annotations.NullMarked;
