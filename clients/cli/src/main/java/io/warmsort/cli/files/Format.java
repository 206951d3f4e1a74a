package io.warmsort.cli.files;

import com.google.common.io.Files;
import java.util.Locale;
import java.util.Optional;

/** The ways that a file can hold arrays, or a picture of them. */
public enum Format {
    NPY,
    NPZ,
    RAW,
    TEXT,
    FVECS,
    BVECS,
    SVG;

    /** The format that a file's name promises, if it promises one. */
    static Optional<Format> ofName(String name) throws FileException {
        String extension = Files.getFileExtension(name).toLowerCase(Locale.ROOT);
        return Optional.ofNullable(
                switch (extension) {
                    case "npy" -> NPY;
                    case "svg" -> SVG;
                    case "npz" -> NPZ;
                    case "bin", "raw" -> RAW;
                    case "txt", "csv", "tsv" -> TEXT;
                    case "fvecs" -> FVECS;
                    case "bvecs" -> BVECS;
                    case "gz", "bz2", "xz", "zst", "zip" ->
                        throw new FileException(name, "compressed files are not supported: use a pipe");
                    case "parquet", "arrow", "feather", "h5", "hdf5", "ivecs", "xlsx", "pt", "pkl" ->
                        throw new FileException(name, "." + extension + " files are not supported: use .npy");
                    default -> null;
                });
    }
}
