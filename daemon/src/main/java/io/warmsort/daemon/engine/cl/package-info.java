/** The OpenCL engine. */
@NullMarked
package io.warmsort.daemon.engine.cl;

import org.jspecify.annotations.NullMarked;
