package io.warmsort.client;

/** How to sort. Start from {@link #DEFAULT}: each method that takes a setting returns a changed copy. */
public record SortOptions(boolean isDescending, Engine engine, Algorithm algorithm) {
    public static final SortOptions DEFAULT = new SortOptions(false, Engine.AUTO, Algorithm.AUTO);

    /** Largest first. NaNs still go last. */
    public SortOptions descending() {
        return new SortOptions(true, engine, algorithm);
    }

    public SortOptions engine(Engine engine) {
        return new SortOptions(isDescending, engine, algorithm);
    }

    public SortOptions algorithm(Algorithm algorithm) {
        return new SortOptions(isDescending, engine, algorithm);
    }
}
