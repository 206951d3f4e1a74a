package io.warmsort.colmap;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The images of a database whose tables are COLMAP's and whose descriptors are all SIFT. */
record Catalog(List<Image> images, List<String> withoutFeatures) {
    private static final int SIFT = 0;

    static Catalog read(Connection connection, Path path) throws SQLException {
        requireColumns(connection, path, "images", "image_id", "name");
        requireColumns(connection, path, "matches", "pair_id", "rows", "cols", "data");
        requireColumns(connection, path, "two_view_geometries", "pair_id");
        // Before 4.0 there is no type, and everything is SIFT.
        boolean typed = requireColumns(connection, path, "descriptors", "image_id", "rows", "cols", "data")
                .contains("type");

        var images = new ArrayList<Image>();
        var withoutFeatures = new ArrayList<String>();
        try (var select = connection.prepareStatement("""
                        SELECT image_id, i.name, d.rows, d.cols, length(d.data) AS bytes, %s AS type
                        FROM images i LEFT JOIN descriptors d USING (image_id) ORDER BY image_id
                        """.formatted(typed ? "d.type" : SIFT));
                ResultSet row = select.executeQuery()) {
            while (row.next()) {
                if (row.getObject("rows") == null) {
                    withoutFeatures.add(row.getString("name"));
                } else {
                    images.add(image(row, path));
                }
            }
        }
        if (images.isEmpty()) {
            throw new ColmapException(path + " holds no descriptors: run `colmap feature_extractor` first");
        }
        return new Catalog(List.copyOf(images), List.copyOf(withoutFeatures));
    }

    private static Image image(ResultSet row, Path path) throws SQLException {
        String name = row.getString("name");
        String subject = path + ": image " + name;
        long rows = row.getLong("rows");
        long width = row.getLong("cols");
        long bytes = row.getLong("bytes");
        int type = row.getInt("type");
        if (type != SIFT) {
            throw new ColmapException("%s has descriptors of type %d%s, but only SIFT (type 0) can be matched"
                    .formatted(subject, type, type == 1 || type == 2 ? " (ALIKED)" : ""));
        }
        if (rows != 0 && width != Image.WIDTH) {
            throw new ColmapException("%s has descriptors of %d bytes, but only SIFT's %d can be matched"
                    .formatted(subject, width, Image.WIDTH));
        }
        if (bytes % Image.WIDTH != 0 || bytes / Image.WIDTH != rows) {
            throw new ColmapException("%s claims %d descriptors of %d bytes, but holds %d bytes"
                    .formatted(subject, rows, Image.WIDTH, bytes));
        }
        return new Image(row.getInt("image_id"), name, (int) rows);
    }

    /** Returns all of the table's columns. */
    private static Set<String> requireColumns(Connection connection, Path path, String table, String... required)
            throws SQLException {
        var columns = new HashSet<String>();
        try (var select = connection.prepareStatement("SELECT name FROM pragma_table_info(?)")) {
            select.setString(1, table);
            try (ResultSet row = select.executeQuery()) {
                while (row.next()) {
                    columns.add(row.getString(1));
                }
            }
        }
        for (String column : required) {
            if (!columns.contains(column)) {
                throw new ColmapException(path + " is not a COLMAP database: "
                        + (columns.isEmpty()
                                ? "it has no table " + table
                                : "its table " + table + " has no column " + column));
            }
        }
        return columns;
    }
}
