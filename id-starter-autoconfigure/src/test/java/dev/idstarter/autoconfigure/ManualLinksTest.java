package dev.idstarter.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManualLinksTest {

    private static final Path ROOT = Path.of("..");
    private static final Path INDEX = ROOT.resolve("docs/README.md");

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of(ROOT.resolve("README.md"), ROOT.resolve("CHANGELOG.md")), docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList();
        }
    }

    /** The first group of each match outside the page's code blocks. */
    private static Stream<String> find(String regex, Path page) throws IOException {
        String text = Files.readString(page).replaceAll("(?s)```.*?```", "");
        return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1));
    }

    private static List<String> links(Path page) throws IOException {
        return find("]\\((?!https?:)([^)]+)\\)", page).toList();
    }

    private static Path target(Path page, String link) {
        String file = link.replaceFirst("#.*", "");
        return file.isEmpty() ? page : page.resolveSibling(file).normalize();
    }

    /** As GitHub derives them from the headings. */
    private static Stream<String> anchors(Path page) throws IOException {
        return find("(?m)^#+ (.+)", page)
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'));
    }

    private static boolean resolves(Path page, String link) throws IOException {
        Path target = target(page, link);
        int hash = link.indexOf('#');
        return Files.exists(target) && (hash < 0 || anchors(target).anyMatch(link.substring(hash + 1)::equals));
    }

    @Test
    void everyLinkAndAnchorResolves() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            for (String link : links(page)) {
                if (!resolves(page, link)) {
                    broken.add(ROOT.relativize(page) + " -> " + link);
                }
            }
        }

        assertThat(broken).isEmpty();
    }

    @Test
    void theIndexLinksEveryPage() throws IOException {
        assertThat(pages())
                .filteredOn(page -> !page.equals(INDEX))
                .isSubsetOf(
                        links(INDEX).stream().map(link -> target(INDEX, link)).toList());
    }
}
