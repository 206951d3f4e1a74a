package io.warmsort.cli.files;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** What is wrong with one of the user's files, under the name that they gave it. */
public final class FileException extends IOException {
    private static final long serialVersionUID = 1;

    public FileException(String name, String problem) {
        super(label(name) + ": " + problem);
    }

    public FileException(String name, IOException cause) {
        super(label(name) + ": " + problem(cause), cause);
    }

    private static String label(String name) {
        return name.equals("-") ? "stdin" : name;
    }

    private static String problem(IOException cause) {
        return switch (cause) {
            case NoSuchFileException _ -> "no such file or folder";
            case AccessDeniedException _ -> "permission denied";
            case FileSystemException e -> String.valueOf(e.getReason());
            default -> String.valueOf(cause.getMessage());
        };
    }
}
