package io.warmsort.daemon.engine.cl;

/** Kernels that are built together. A job pays for building only those that it uses. */
enum Family {
    LEAVES,
    RADIX,
    MERGE,
    BITONIC,
    ODD_EVEN,
    SELECTION,
    LAYOUT
}
