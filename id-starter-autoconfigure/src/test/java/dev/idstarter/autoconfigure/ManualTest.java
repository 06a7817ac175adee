package dev.idstarter.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import dev.idstarter.IdSeries;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.config.AllProperties;
import dev.idstarter.migration.Recipe;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.UrlResource;

/** Keeps the manual true to the code. */
class ManualTest {

    private static final Path ROOT = Path.of("..");

    private static List<Map<String, Object>> metadata() throws IOException {
        URL classes = IdSeries.class.getProtectionDomain().getCodeSource().getLocation();
        String json = new UrlResource(classes)
                .createRelative("META-INF/spring-configuration-metadata.json")
                .getContentAsString(UTF_8);
        return JsonPath.read(json, "$.properties[?(@.name =~ /id-starter.*/)]");
    }

    private static Stream<MatchResult> find(String regex, Path file) throws IOException {
        return Pattern.compile(regex).matcher(Files.readString(file, UTF_8)).results();
    }

    @Test
    void everyPropertyHasADescriptionForTheIde() throws IOException {
        assertThat(metadata())
                .allMatch(property -> property.get("description") instanceof String text && text.endsWith("."))
                .extracting(property -> property.get("name"))
                .containsAll(AllProperties.SHARED.stream()
                        .map(name -> "id-starter." + name)
                        .toList())
                .containsAll(AllProperties.OF_TAG.stream()
                        .map(name -> "id-starter.tags.*." + name)
                        .toList());
    }

    /** A default in backticks is a value; one in words is none that the metadata could hold. */
    @Test
    void thePropertyTablesEqualTheMetadata() throws IOException {
        Map<String, String> documented = new TreeMap<>();
        String section = null;
        for (MatchResult row : find("(?m)^\\| `([^`]+)` \\| (?:`([^`]*)` \\|)?", ROOT.resolve("docs/properties.md"))
                .toList()) {
            if (row.group(1).endsWith(".")) {
                section = row.group(1).replace("<tag>", "*");
            } else {
                documented.put(section + row.group(1), row.group(2));
            }
        }
        Map<String, String> generated = new TreeMap<>();
        metadata()
                .forEach(property -> generated.put(
                        (String) property.get("name"),
                        property.get("defaultValue") == null
                                ? null
                                : property.get("defaultValue").toString()));

        assertThat(documented).isEqualTo(generated);
    }

    @Test
    void theReadmesYamlGivesTheIdsThatItShows() throws IOException {
        String yaml = find("(?s)```yaml\n(.*?)```", ROOT.resolve("README.md"))
                .findFirst()
                .orElseThrow()
                .group(1);

        try (SqlBackend store = SqlBackend.h2()) {
            Node node = store.node()
                    .clock(MovableClock.at("2026-04-17T12:00:00Z"))
                    .yaml(yaml)
                    .start();

            assertThat(node.tag("order-key").nextLongs(3)).containsExactly(1, 2, 3);
            assertThat(yaml).contains("# " + node.tag("order-number").nextString() + "\n");
        }
    }

    /** That test runs the loop on both Boot versions. */
    @Test
    void theJpaPagesRetryLoopIsTheOneInBillingTest() {
        assertThat(ROOT.resolve(
                        "compatibility/src/it/applications/jpa/src/test/java/com/example/billing/BillingTest.java"))
                .content(UTF_8)
                .containsIgnoringWhitespaces(
                        Recipe.in("jpa.md", "Save again after a rollback").block("java", 0));
    }
}
