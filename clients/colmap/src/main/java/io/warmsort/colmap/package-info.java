/** Matches the images of a COLMAP database, with the results of COLMAP's own brute-force matcher. */
@NullMarked
package io.warmsort.colmap;

import org.jspecify.annotations.NullMarked;
