package io.warmsort.colmap;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads COLMAP's pair lists: two image names a line, with blank lines and # comments between them. */
public final class PairList {
    private static final int LONGEST_QUOTE = 200;
    private static final Pattern GAP = Pattern.compile("\\h+");
    private static final Pattern MARGINS = Pattern.compile("^[\\h\uFEFF]+|(?<!\\h)\\h+$");

    private final Map<String, Image> images = new HashMap<>();
    private final int longestName;

    private PairList(List<Image> known) {
        known.forEach(image -> images.put(image.name(), image));
        longestName =
                known.stream().mapToInt(image -> image.name().length()).max().orElse(0);
    }

    /** As in COLMAP, an image paired with itself is passed over, and so is a pair's second mention in either order. */
    public static List<ImagePair> read(Path file, List<Image> images) throws IOException {
        var list = new PairList(images);
        var pairs = new LinkedHashMap<Long, ImagePair>();
        try (BufferedReader reader = Files.newBufferedReader(file)) {
            long number = 1;
            for (String line; (line = reader.readLine()) != null; number++) {
                String text = MARGINS.matcher(line).replaceAll("");
                if (!text.isEmpty() && !text.startsWith("#")) {
                    ImagePair pair = list.parse(text, file + ", line " + number);
                    if (!pair.first().equals(pair.second())) {
                        pairs.putIfAbsent(pair.id(), pair);
                    }
                }
            }
        } catch (CharacterCodingException e) {
            throw new ColmapException(file + " is not UTF-8 text: save it as that", e);
        }
        if (pairs.isEmpty()) {
            throw new ColmapException(file + " lists no pair of two different images");
        }
        return List.copyOf(pairs.values());
    }

    // Names may hold spaces, so the gap between them is the one with an image on both sides.
    private ImagePair parse(String text, String place) {
        var readings = new ArrayList<ImagePair>();
        for (Matcher gap = GAP.matcher(text); gap.find() && gap.start() <= longestName; ) {
            Image first = images.get(text.substring(0, gap.start()));
            Image second = first == null ? null : images.get(text.substring(gap.end()));
            if (first != null && second != null) {
                readings.add(new ImagePair(first, second));
            }
        }
        if (readings.size() != 1) {
            throw new ColmapException(place + ": " + complaint(text, readings));
        }
        return readings.get(0);
    }

    private String complaint(String text, List<ImagePair> readings) {
        String[] words = GAP.split(text, 3);
        if (!readings.isEmpty()) {
            return quote(text) + " can be split into two image names in more than one way";
        }
        if (words.length == 2) {
            return "the database has no image " + quote(words[images.containsKey(words[0]) ? 1 : 0]) + " with features";
        }
        return quote(text) + " is not two of the database's image names with a space between them";
    }

    private static String quote(String text) {
        return '"' + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text) + '"';
    }
}
