/** OpenCL 1.2 through the ICD loader. A failed call throws {@link io.warmsort.ffi.DriverException}. */
@NullMarked
package io.warmsort.ffi.opencl;

import org.jspecify.annotations.NullMarked;
