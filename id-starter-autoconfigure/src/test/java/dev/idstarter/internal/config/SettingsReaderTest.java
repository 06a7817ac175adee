package dev.idstarter.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

/** A tag sees what Boot sees, and every mistake is reported with its place. */
@ExtendWith(OutputCaptureExtension.class)
class SettingsReaderTest {

    private final StandardEnvironment environment = new StandardEnvironment();

    private void yaml(String text) throws IOException {
        new YamlPropertySourceLoader()
                .load("application.yml", new ByteArrayResource(text.getBytes(UTF_8), "application.yml"))
                .forEach(environment.getPropertySources()::addLast);
    }

    private @Nullable String prefixOf(String tag) {
        return SettingsReader.read(environment).tags().get(tag).settings().prefix();
    }

    @ParameterizedTest
    @ValueSource(strings = {"SHOP_IDSTARTER_TAGS_TESTNO_PREFIX", "SHOP_ID_STARTER_TAGS_TEST_NO_PREFIX"})
    void aVariableWithTheApplicationsPrefixSetsATag(String name) throws IOException {
        yaml("id-starter.tags.TEST_NO.prefix: US");
        Map<String, Object> variables =
                Map.of(name, "EU", "SHOP_IDSTARTER_TAGS_T_PREFIX", "T", "OTHER_IDSTARTER_TAGS_X_PREFIX", "X");
        environment
                .getPropertySources()
                .replace("systemEnvironment", new SystemEnvironmentPropertySource("systemEnvironment", variables));
        SpringApplication application = new SpringApplication(Object.class);
        application.setWebApplicationType(WebApplicationType.NONE);
        application.setEnvironment(environment);
        application.setEnvironmentPrefix("shop");
        application.run().close();

        assertThat(prefixOf("TEST_NO")).isEqualTo("EU");
        assertThat(prefixOf("t")).isEqualTo("T");
        assertThat(SettingsReader.read(environment).tags()).containsOnlyKeys("TEST_NO", "t");
    }

    @Test
    void aSourceIsNotListedAgainForEachTag() {
        Map<String, Object> values = new HashMap<>();
        for (int i = 0; i < 200; i++) {
            values.put("id-starter.tags.t" + i + ".step", "10");
        }
        AtomicInteger listings = new AtomicInteger();
        environment.getPropertySources().addFirst(new MapPropertySource("tags", values) {
            @Override
            public String[] getPropertyNames() {
                listings.incrementAndGet();
                return super.getPropertyNames();
            }
        });

        assertThat(SettingsReader.read(environment).tags()).hasSize(200);
        assertThat(listings).hasValueLessThan(10);
    }

    @Test
    void aSourceThatCannotListItsKeysCountsInItsPlace() throws IOException {
        yaml("id-starter.tags.a.prefix: FIRST");
        environment.getPropertySources().addLast(new PropertySource<Object>("vault") {
            @Override
            public @Nullable Object getProperty(String name) {
                return name.matches("id-starter\\.tags\\.[ab]\\.prefix") ? "VAULT" : null;
            }
        });
        environment
                .getPropertySources()
                .addLast(new MapPropertySource("last", Map.of("id-starter.tags.b.prefix", "LAST")));

        assertThat(prefixOf("a")).isEqualTo("FIRST");
        assertThat(prefixOf("b")).isEqualTo("VAULT");
    }

    @Test
    void jsonAConfigTreeAndADecryptingWrapperSetTags(@TempDir Path tree) throws IOException {
        Files.writeString(tree.resolve("id-starter.tags.tree.prefix"), "TREE\n");
        environment
                .getPropertySources()
                .addLast(new MapPropertySource("secrets", Map.of("id-starter.tags.secret.prefix", "ENC(x)")) {
                    @Override
                    public @Nullable Object getProperty(String name) {
                        return containsProperty(name) ? "PLAIN" : null;
                    }
                });
        SpringApplication application = new SpringApplication(Object.class);
        application.setWebApplicationType(WebApplicationType.NONE);
        application.setEnvironment(environment);
        application
                .run(
                        "--spring.config.import=configtree:" + tree + "/",
                        "--spring.application.json={'id-starter':{'tags':{'json':{'prefix':'JSON'}}}}"
                                .replace('\'', '"'))
                .close();

        assertThat(prefixOf("tree")).isEqualTo("TREE");
        assertThat(prefixOf("json")).isEqualTo("JSON");
        assertThat(prefixOf("secret")).isEqualTo("PLAIN");
    }

    @Test
    void bracesThatYamlHasReadAsAMapAreRefused() throws IOException {
        yaml("id-starter.tags.t.date-pattern: {yyyy}");

        assertThatThrownBy(() -> SettingsReader.read(environment)).hasMessageContaining("Put the value in quotes");
    }

    @Test
    void tagsThatBootCannotTellApartKeepTheirOwnValues() throws IOException {
        yaml("id-starter.tags: {订单a: {prefix: X}, 发票a: {prefix: Z}, a: {step: 5}}");

        assertThat(prefixOf("订单a")).isEqualTo("X");
        assertThat(prefixOf("发票a")).isEqualTo("Z");
        assertThat(prefixOf("a")).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    spring: {id-starter: {tags: {t: {step: 5}}}} | nested under another key
                    id-starter: {zone: UTC}                      | lists no tags
                    """)
    void aBlockThatGivesNoTagsGetsAWarning(String text, String warning, CapturedOutput log) throws IOException {
        yaml(text);
        SettingsReader.read(environment);

        assertThat(log.getAll()).contains("WARN", warning, "application.yml");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tags: {t: {stepp: 5, digits: 19, zone: Beijing}}",
                "tags: {a: {strategy: sharded, shards: 3}, b: {date-pattern: YYYY}, c: {step: 0}}",
                "{timeout: soon, timout: 3s, jdbc: {state-table: a b}}"
            })
    void threeMistakesAreReportedAtOnce(String block) throws IOException {
        yaml("id-starter:\n  " + block);

        assertThatThrownBy(() -> SettingsReader.read(environment)).hasMessageContaining("has 3 mistakes");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tags.t.date-pattern: YYYY",
                "tags.t.reset: daily",
                "tags.t.store: sql",
                "tags.t.zone: Beijing",
                "zone: Beijing"
            })
    void aRefusalGivesTheFileAndLine(String line) throws IOException {
        yaml("id-starter:\n  timeout: 3s\n  " + line);

        assertThatThrownBy(() -> SettingsReader.read(environment))
                .hasMessageMatching(".*application\\.yml.* 3:\\d+\\)\\. .*");
    }
}
