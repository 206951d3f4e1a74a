package io.warmsort.colmap;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PairListTest {
    private static final Image A = new Image(1, "a", 0);
    private static final Image B = new Image(2, "b", 0);
    private static final Image SPACED = new Image(3, "day 2/é.jpg", 0);
    private static final List<Image> IMAGES = List.of(A, B, SPACED, new Image(4, "a b", 0), new Image(5, "b a", 0));

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "b a\na day 2/é.jpg\n",
                "\uFEFFb a\r\na day 2/é.jpg",
                "# pairs\n\n  b \t a  \n \na\tday 2/é.jpg\n\n",
                "b a\na a\na b\nb a\na day 2/é.jpg\n"
            })
    void readsListsAsPeopleSaveThem(String text) throws IOException {
        assertThat(read(text)).containsExactly(new ImagePair(B, A), new ImagePair(A, SPACED));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a c | the database has no image \"c\"",
                "a,b | \"a,b\" is not two of the database's image names",
                "a b 0.9 | \"a b 0.9\" is not two of the database's image names",
                "a b a | \"a b a\" can be split into two image names in more than one way"
            })
    void namesTheLineThatItCannotRead(String line, String complaint) {
        assertThatThrownBy(() -> read("a b\n\n" + line)).hasMessageContaining("line 3: " + complaint);
    }

    @Test
    void refusesAnEmptyListAndOtherEncodings() throws IOException {
        assertThatThrownBy(() -> read("\n")).hasMessageContaining("lists no pair");
        Path wide = Files.writeString(folder.resolve("wide.txt"), "a b", UTF_16);
        assertThatThrownBy(() -> PairList.read(wide, IMAGES)).hasMessageContaining("is not UTF-8");
    }

    private List<ImagePair> read(String text) throws IOException {
        return PairList.read(Files.writeString(folder.resolve("pairs.txt"), text), IMAGES);
    }
}
