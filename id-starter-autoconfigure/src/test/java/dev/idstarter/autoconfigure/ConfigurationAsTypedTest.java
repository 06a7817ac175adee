package dev.idstarter.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdGenerators;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

/** Each way of writing the configuration gives the right result, or a message that names the cause. */
class ConfigurationAsTypedTest {

    @AutoClose
    final SqlBackend store = SqlBackend.h2();

    private Node.Builder node() {
        return store.node().clock(MovableClock.at("2018-07-30T12:00:00Z"));
    }

    private Node.Builder tags(String yaml) {
        return node().yaml("id-starter:\n  tags:\n" + yaml.indent(4));
    }

    private Node.Builder properties(String file) {
        return node().customize(context -> {
            try {
                new PropertiesPropertySourceLoader()
                        .load("application.properties", new ByteArrayResource(file.getBytes(UTF_8)))
                        .forEach(context.getEnvironment().getPropertySources()::addLast);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static Node.Builder withVariable(Node.Builder node, String name, String value) {
        return node.customize(context -> context.getEnvironment()
                .getPropertySources()
                .replace(
                        "systemEnvironment",
                        new SystemEnvironmentPropertySource("systemEnvironment", Map.of(name, value))));
    }

    private static Set<String> tagsOf(Node node) {
        return node.context().getBean(IdGenerators.class).tags();
    }

    private void assertStoreIsUntouched() {
        assertThat(store.sql().queryForList("SHOW TABLES")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"NO", "ON", "007", "010", "1E3", "${other}"})
    void aPrefixThatYamlHasChangedIsRefusedWithItsLine(String prefix) {
        assertThat(node().yaml("id-starter:\n  tags:\n    order:\n      prefix: " + prefix + "\nother: NO")
                        .refusal())
                .contains("id-starter.tags.order.prefix", "application.yml", "4:15", "Put it in quotes");
        assertStoreIsUntouched();
    }

    @ParameterizedTest
    @ValueSource(strings = {"NO", "007", "1E3"})
    void aQuotedPrefixIsKept(String prefix) {
        assertThat(tags("order:\n  prefix: \"" + prefix + "\"")
                        .start()
                        .tag("order")
                        .nextString())
                .isEqualTo(prefix + "1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    t: {stepp: 5}                                | Tag 't' has no property 'stepp'      | Did you mean step?
                    t: {step: 0}                                 | id-starter.tags.t.step               | 1 to 2,147,483,647
                    t: {step: 3000000000}                        | id-starter.tags.t.step               | whole number
                    t: {step: "5,000"}                           | id-starter.tags.t.step               | plain digits
                    t: {step: 100, max-buffer: 10}               | id-starter.tags.t.step               | max-buffer
                    t: {digits: 19}                              | id-starter.tags.t.digits             | 1 to 18
                    t: {start: 0}                                | id-starter.tags.t.start              | Set it to 1 to
                    t: {start: 100, digits: 2}                   | id-starter.tags.t.start              | raise id-starter.tags.t.digits
                    t: {headroom: -1s}                           | id-starter.tags.t.headroom           | such as 5m
                    t: {headroom: 300}                           | id-starter.tags.t.headroom           | no unit
                    t: {strategy: sharded}                       | id-starter.tags.t.strategy           | segment, sharded-step
                    t: {zone: Beijing}                           | id-starter.tags.t.zone               | Asia/Shanghai
                    t: {shards: 5}                               | id-starter.tags.t.shards             | strategy to sharded-step
                    t: {strategy: sharded-step, step: 5}         | id-starter.tags.t.step               | strategy to segment
                    t: {strategy: sharded-step, prefill: true}   | id-starter.tags.t.prefill            | another strategy
                    t: {strategy: sharded-step, store: redis}    | id-starter.tags.t.store              | sharded-step can't use
                    t: {strategy: sharded-step, shards: 0}       | id-starter.tags.t.shards             | 1 to 256
                    t: {strategy: sharded-step, start: 100000000}| id-starter.tags.t.start              | 8 digits
                    t: {store: custom, start: 5}                 | id-starter.tags.t.start              | SegmentSource
                    t: {reset: daily}                            | id-starter.tags.t.date-pattern       | yyyyMMdd
                    t: {date-pattern: YYYYMMdd}                  | week-based year                      | to yyyyMMdd
                    t: {prefix: "A\\nB"}                         | id-starter.tags.t.prefix = 'A?B'     | control character
                    t: {prefix: "${missing}"}                    | id-starter.tags.t.prefix             | placeholder
                    t: 5000                                      | Tag 't' has a value                  | step: 5000
                    - t                                          | written as a list                    | map
                    NO: {step: 5}                                | A tag is named false                 | quotes
                    "[a@b]": {step: 5}                           | 'a@b'                                | without @
                    a.b: {step: 5}                               | If the tag is 'a.b'                  | "[a.b]"
                    {order_no: {step: 5}, orderno: {step: 6}}    | 'order_no' and 'orderno'             | rename one
                    {order: {step: 5}, ORDER: {step: 6}}         | 'order' and 'ORDER'                  | case or separators
                    """)
    void aBadTagIsRefusedWithTheCauseAndTheFix(String yaml, String cause, String fix) {
        assertThat(tags(yaml).tag("fine").refusal()).contains(cause, fix);
        assertStoreIsUntouched();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    timout=3s                       | Did you mean timeout?
                    tag.order.step=5                | has no property 'tag.order.step'
                    jdbc.initialise-schema=always   | Did you mean jdbc.initialize-schema?
                    timeout=3                       | without a unit means milliseconds
                    timeout=soon                    | such as 500ms
                    max-clock-skew=-1s              | id-starter.max-clock-skew
                    verify-interval=-5s             | id-starter.verify-interval
                    jdbc.segment-layout=meituan     | one of default, leaf
                    jdbc.segment-table=a;drop table | not a plain table name
                    redis.key-prefix={id}           | without braces
                    """)
    void aBadSharedSettingIsRefused(String setting, String message) {
        assertThat(node().tag("t").with(setting).refusal()).contains(message);
        assertStoreIsUntouched();
    }

    @Test
    void tagsMayBeEmptyDottedOrChinese() {
        Node node = tags("""
                bare:
                "[a.b]": {step: 7}
                订单: {step: 8}
                "[发票]": {step: 9}
                order-no: {datePattern: yyyy, CHECK_DIGIT: Luhn, step: 1_000}
                """).start();

        assertThat(tagsOf(node)).containsExactly("bare", "a.b", "订单", "发票", "order-no");
        assertThat(store.sql().queryForList("SELECT max_id FROM leafsegment", Long.class))
                .containsExactlyInAnyOrder(5000L, 7L, 8L, 9L, 1000L);
        assertThat(node.tag("order-no").nextString()).isEqualTo("201814");
    }

    @Test
    void aPropertiesFileGivesWhatYamlDoes() {
        Node node = properties("""
                id-starter.tags.TEST_NO.strategy = sharded-step  \r
                id-starter.tags.TEST_NO.prefix=NO\r
                id-starter.tags.TEST_NO.digits=${WIDTH:4} \r
                id-starter.tags[a.b].step=\r
                id-starter.tags.\\u8ba2\\u5355.prefix=007\r
                """).start();

        assertThat(node.tag("TEST_NO").nextString()).isEqualTo("NO201807300001");
        assertThat(node.tag("a.b").nextString()).isEqualTo("1");
        assertThat(node.tag("订单").nextString()).isEqualTo("0071");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    id-starter.tags.t.prefix="NO"   | without quotes
                    `id-starter.tags.t.prefix=NO `  | space at the end of the line
                    id-starter.tags.订单.step=5       | ISO-8859-1
                    """)
    void whatAPropertiesFileGarblesIsRefused(String line, String message) {
        assertThat(properties(line).refusal()).contains(message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "IDSTARTER_TAGS_TESTNO_MAXBUFFER",
                "ID_STARTER_TAGS_TEST_NO_MAX_BUFFER",
                "IDSTARTER_TAGS_TEST_NO_MAXBUFFER",
                "id_starter_tags_test_no_max_buffer"
            })
    void anEnvironmentVariableOverridesItsTagAndMakesNoSecondOne(String name) {
        Node node = withVariable(tags("TEST_NO: {max-buffer: 50}\nTEST: {step: 3}"), name, "20")
                .start();

        assertThat(tagsOf(node)).containsExactly("TEST_NO", "TEST");
        assertThat(store.counter("TEST_NO")).isEqualTo(20);
        assertThat(store.counter("TEST")).isEqualTo(3);
    }

    @Test
    void aVariableAloneMakesATagOfOneWordButNoneWhoseSpellingIsUnclear() {
        assertThat(withVariable(node(), "IDSTARTER_TAGS_ORDER_NO_STEP", "7").refusal())
                .contains("IDSTARTER_TAGS_ORDER_NO_STEP", "matches no configured tag");
        assertThat(withVariable(tags("order:"), "IDSTARTER_TAGS_ORDER_STEPP", "7")
                        .refusal())
                .contains("IDSTARTER_TAGS_ORDER_STEPP", "Did you mean step?");

        assertThat(tagsOf(withVariable(node(), "IDSTARTER_TAGS_ORDER_STEP", "7").start()))
                .containsExactly("order");
        assertThat(store.counter("order")).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"IDSTARTER_CREATEMISSING", "ID_STARTER_CREATE_MISSING"})
    void aVariableSetsASharedProperty(String name) {
        assertThat(withVariable(tags("order:"), name, "false").refusal()).contains("create-missing is false");
    }

    @Test
    void theVariablesOfAKubernetesServiceNamedLikeUsAreIgnored() {
        Node node =
                withVariable(tags("order:"), "ID_STARTER_SERVICE_PORT", "80").start();

        assertThat(tagsOf(node)).containsExactly("order");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void newTagsWhosePrefixedIdsCouldBeEqualAreRefusedUnlessThatIsMeant(CapturedOutput log) {
        String yaml = """
                a: {prefix: "NO", strategy: sharded-step}
                b: {prefix: "NO", date-pattern: yyyyMMdd, digits: 8%s}
                c: {prefix: "MY", strategy: sharded-step}
                d:
                e:
                """;

        assertThat(tags(yaml.formatted("")).refusal())
                .contains("Tag 'a'", "could repeat IDs of tag 'b'", "another prefix", "set to none");

        tags(yaml.formatted(", moved-from.store: none")).start();
        assertThat(log.getOut())
                .containsOnlyOnce("could issue equal IDs")
                .containsPattern("WARN.*Tags 'a' .* and 'b' ");
    }
}
