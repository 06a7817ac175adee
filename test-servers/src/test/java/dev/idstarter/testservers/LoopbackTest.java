package dev.idstarter.testservers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LoopbackTest {

    /** Chance alone would give two such lists about 50 ports in common. */
    private static List<String> ports() {
        return Stream.generate(Loopback::freePort)
                .limit(1000)
                .map(String::valueOf)
                .toList();
    }

    public static void main(String[] arguments) {
        ports().forEach(System.out::println);
    }

    @Test
    void noPortIsGivenTwiceThoughNothingListensOnIt() {
        List<String> own = ports();

        String others = Programs.run(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                LoopbackTest.class.getName()));

        assertThat(own).doesNotHaveDuplicates();
        assertThat(others.lines().filter(line -> line.matches("\\d+")))
                .hasSameSizeAs(own)
                .doesNotContainAnyElementsOf(own);
    }
}
