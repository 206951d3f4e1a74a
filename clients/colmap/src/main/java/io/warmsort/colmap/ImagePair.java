package io.warmsort.colmap;

/** Two images. The first one's descriptors are the queries. */
public record ImagePair(Image first, Image second) {
    private static final long ID_BASE = Integer.MAX_VALUE;

    /** COLMAP's pair_id, which is the same in either order. */
    public long id() {
        return isAscending() ? ID_BASE * first.id() + second.id() : ID_BASE * second.id() + first.id();
    }

    boolean isAscending() {
        return first.id() < second.id();
    }

    ImagePair ascending() {
        return isAscending() ? this : new ImagePair(/* first= */ second, /* second= */ first);
    }
}
