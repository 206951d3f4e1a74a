/** Chooses a device for each job, reserves its memory, and runs it in its turn. */
@NullMarked
package io.warmsort.daemon.schedule;

import org.jspecify.annotations.NullMarked;
