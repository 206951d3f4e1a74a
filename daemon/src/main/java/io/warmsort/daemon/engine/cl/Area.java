package io.warmsort.daemon.engine.cl;

import io.warmsort.ffi.opencl.ClBuffer;

/** Where an array starts on the device. */
record Area(ClBuffer buffer, long offset) {}
