package dev.idstarter.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import dev.idstarter.IdSeries;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.config.AllProperties;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.UrlResource;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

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

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs)
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList();
        }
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
                    .clock(MovableClock.at("2018-07-30T12:00:00Z"))
                    .yaml(yaml + "TRACKING_KEY: correct horse battery staple, twice over")
                    .start();

            assertThat(node.tag("user").nextLong()).isEqualTo(1);
            assertThat(yaml)
                    .contains(
                            node.tag("order").nextStrings(54).get(53),
                            node.tag("tracking").nextString());
            assertThat(node.tag("message")
                            .parse(yaml.replaceAll("(?s).*sorts by time: (\\d+).*", "$1"))
                            .instant())
                    .contains(Instant.parse("2018-07-30T12:00:00Z"));
            DataSource source = node.context().getBean(DataSource.class);
            List<String> invoices = new TransactionTemplate(new DataSourceTransactionManager(source))
                    .execute(
                            status -> ((IdSeries) node.tag("invoice")).in("MUM").nextStrings(42));
            assertThat(yaml).contains(invoices.get(41));
        }
    }

    @Test
    void linksLeadSomewhereAndTheReadmeLinksEveryPage() throws IOException {
        String readme = Files.readString(ROOT.resolve("README.md"), UTF_8);
        for (Path page : pages()) {
            assertThat(find("]\\((?!https?:)([^)#]+)[^)]*\\)", page))
                    .as("links in %s", page)
                    .allSatisfy(link ->
                            assertThat(page.resolveSibling(link.group(1))).exists());
            if (!page.endsWith("README.md")) {
                assertThat(readme).contains("(" + ROOT.relativize(page) + ")");
            }
        }
    }
}
