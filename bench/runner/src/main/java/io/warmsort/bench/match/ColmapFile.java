package io.warmsort.bench.match;

import static io.warmsort.bench.match.Features.WIDTH;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BiConsumer;

/** Makes and reads the tables of a COLMAP database that matching touches, with none of the product's code. */
public record ColmapFile(Path path) {
    private static final String SCHEMA = """
            PRAGMA journal_mode = WAL;
            CREATE TABLE images (image_id INTEGER PRIMARY KEY NOT NULL, name TEXT NOT NULL UNIQUE);
            CREATE TABLE descriptors
                (image_id INTEGER PRIMARY KEY NOT NULL, rows INTEGER NOT NULL, cols INTEGER NOT NULL, data BLOB);
            CREATE TABLE matches
                (pair_id INTEGER PRIMARY KEY NOT NULL, rows INTEGER NOT NULL, cols INTEGER NOT NULL, data BLOB);
            CREATE TABLE two_view_geometries
                (pair_id INTEGER PRIMARY KEY NOT NULL, rows INTEGER NOT NULL, cols INTEGER NOT NULL, data BLOB);
            """;

    /** Image number n, counting from 0, gets the id n + 1 and the name {@code <id>.jpg}. */
    public void create(List<Rows> images) throws SQLException {
        execute(SCHEMA);
        try (Connection database = connect();
                var name = database.prepareStatement("INSERT INTO images VALUES (?1, ?1 || '.jpg')");
                var descriptors =
                        database.prepareStatement("INSERT INTO descriptors VALUES (?, ?, " + WIDTH + ", ?)")) {
            database.setAutoCommit(false);
            for (int image = 0; image < images.size(); image++) {
                name.setInt(1, image + 1);
                name.executeUpdate();
                descriptors.setInt(1, image + 1);
                descriptors.setInt(2, images.get(image).count());
                descriptors.setBytes(3, images.get(image).memory().toArray(JAVA_BYTE));
                descriptors.executeUpdate();
            }
            database.commit();
        }
    }

    /** Visits the matches table by ascending pair: the two image numbers, and their rows two by two. */
    public void forEachPair(BiConsumer<List<Integer>, int[]> visitor) throws SQLException {
        try (Connection database = connect();
                var select = database.prepareStatement(
                        "SELECT pair_id / 2147483647 - 1, pair_id % 2147483647 - 1, rows, cols, data FROM matches ORDER BY pair_id");
                var row = select.executeQuery()) {
            while (row.next()) {
                byte[] data = row.getBytes("data");
                int[] matches =
                        data == null ? new int[0] : MemorySegment.ofArray(data).toArray(JAVA_INT_UNALIGNED);
                if (row.getInt("cols") != 2 || matches.length != 2 * row.getInt("rows")) {
                    throw new SQLException("a pair's rows and cols disagree with its data");
                }
                visitor.accept(List.of(row.getInt(1), row.getInt(2)), matches);
            }
        }
    }

    public void execute(String statements) throws SQLException {
        try (Connection database = connect();
                var statement = database.createStatement()) {
            statement.executeUpdate(statements);
        }
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection("jdbc:sqlite:" + path.toUri());
    }
}
