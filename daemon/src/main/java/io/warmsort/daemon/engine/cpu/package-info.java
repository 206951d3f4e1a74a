/** The engines for tiny jobs and for hosts with no GPU. */
@NullMarked
package io.warmsort.daemon.engine.cpu;

import org.jspecify.annotations.NullMarked;
