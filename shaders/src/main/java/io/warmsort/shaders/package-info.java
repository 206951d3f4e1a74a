/** The build's GLSL compiler. Only its output is shipped. */
@NullMarked
package io.warmsort.shaders;

import org.jspecify.annotations.NullMarked;
