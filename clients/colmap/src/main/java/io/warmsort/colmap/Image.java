package io.warmsort.colmap;

/** An image whose features have been extracted, and how many it has. */
public record Image(int id, String name, int descriptors) {
    /** The bytes in a SIFT descriptor. */
    public static final int WIDTH = 128;

    long descriptorBytes() {
        return (long) descriptors * WIDTH;
    }
}
