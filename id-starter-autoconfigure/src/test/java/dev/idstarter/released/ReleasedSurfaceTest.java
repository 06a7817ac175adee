package dev.idstarter.released;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.ClassPathResource;

/** What a release offered keeps working. {@link PublicSurface} wrote the list from the released jar: don't edit it. */
class ReleasedSurfaceTest {

    private static List<String> released;
    private static Set<String> today;

    @BeforeAll
    static void read() throws IOException {
        released = new ClassPathResource("released/0.2.0.txt")
                .getContentAsString(UTF_8)
                .lines()
                .toList();
        today = PublicSurface.lines();
    }

    @ParameterizedTest
    @ValueSource(strings = {"type ", "member ", "property ", "bean ", "meter ", "route "})
    void nothingReleasedIsGone(String kind) {
        assertThat(released.stream().filter(line -> line.startsWith(kind)))
                .isNotEmpty()
                .filteredOn(line -> !today.contains(line))
                .as("Released, and now gone or changed")
                .isEmpty();
    }

    @Test
    void noReleasedTypeAsksMoreOfAnApplication() {
        assertThat(today)
                .filteredOn(line -> line.startsWith(Members.REQUIRED) && isOfReleasedType(line))
                .isNotEmpty()
                .filteredOn(line -> !released.contains(line))
                .as("New in a released type, and without a default")
                .isEmpty();
    }

    private static boolean isOfReleasedType(String line) {
        String type = line.substring(Members.REQUIRED.length(), line.indexOf(':'));
        return released.contains("type " + type + ": can be extended");
    }
}
