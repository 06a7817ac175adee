package dev.idstarter.migration;

import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idstarter.IdGenerator;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.actuate.IdsEndpoint;
import dev.idstarter.internal.engine.tag.OpenTags;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Templates and codes from the configuration to the store. */
@ExtendWith(OutputCaptureExtension.class)
class FormatsTest {

    private static final String KEY = "correct horse battery staple, twice over";

    @AutoClose
    private final SqlBackend store = SqlBackend.h2();

    private final MovableClock clock = MovableClock.at("2026-07-30T12:00:00Z");

    private Node.Builder node() {
        return store.node().clock(clock).with("max-clock-skew=36500d");
    }

    private Node.Builder tracking() {
        return node().yaml("TRACKING_KEY: " + KEY + "\n"
                + Recipe.in("codes.md", "Public codes").block("yaml", 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"segment", "sharded-step"})
    void theManualsTemplatesGiveTheIdsThatItShows(String strategy) {
        IdGenerator orders = node().yaml(Recipe.in("formats.md", "Formats").block("yaml", 0))
                .tag("order", "strategy=" + strategy)
                .tag("ticket", "strategy=" + strategy)
                .start()
                .tag("order");
        assertThat(orders.nextStrings(42)).endsWith("ORD-260730-00042");
        assertThatThrownBy(orders::nextLong).hasMessageContaining("can't be a long");

        clock.set("2027-03-31T23:59:59Z");
        IdGenerator receipts = node().yaml(
                        Recipe.in("formats.md", "Number by fiscal year").block("yaml", 0))
                .tag("receipt", "strategy=" + strategy)
                .start()
                .tag("receipt");
        assertThat(receipts.nextStrings(42)).endsWith("2026-27/0042");
        clock.set("2027-04-01T00:00:00Z");
        assertThat(receipts.nextString()).isEqualTo("2027-28/0001");
        assertThat(store.state("receipt", "format_version")).isEqualTo("2");
        assertThat(node().with("discover-tags=true").start().tag("receipt").nextString())
                .startsWith("2027-28/0");
    }

    @Test
    void aShortFormMayBeRewrittenAsATemplateAndStaysAtVersion1() {
        node().tag("t", "prefix=NO", "date-pattern=yyyyMMdd", "digits=8", "step=5")
                .start()
                .close();

        IdGenerator ids =
                node().tag("t", "format=NO{yyyyMMdd}{number:8}").start().tag("t");

        assertThat(ids.nextLong()).isEqualTo(2026073000000006L);
        assertThat(store.state("t", "format_version")).isEqualTo("1");
    }

    @Test
    void aPrefixThatCouldRepeatAFormerOnesIdIsRefused() {
        node().tag("t", "prefix=A1").start().close();

        assertThat(node().tag("t", "prefix=A").refusal()).contains("has had the format A1{number}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"strategy=segment", "ordering=thread", "strategy=sharded-step", "strategy=series"})
    void theManualsCodesComeInTheCountersOrderAndAreReadAsTyped(String setting) {
        IdGenerator codes = tracking().tag("tracking", setting).start().tag("tracking");

        assertThat(times(2, codes::nextString)).containsExactly("TRK-0B5JPA4S", "TRK-CB9AW65Z");
        assertThat(codes.nextStrings(7))
                .map(id -> codes.parse(id).number())
                .containsExactly(3L, 4L, 5L, 6L, 7L, 8L, 9L);
        assertThat(codes.read("trk 0b5j pa4s").id()).isEqualTo("TRK-0B5JPA4S");
    }

    @ParameterizedTest
    @ValueSource(strings = {"strategy=segment", "ordering=thread", "strategy=sharded-step", "strategy=series"})
    void aDecimalCodeInShortFormIsScrambledAsALongToo(String setting) {
        IdGenerator codes = node().tag(
                        "t", "digits=6", "date-pattern=none", "check-digit=damm", "scramble-key=" + KEY, setting)
                .start()
                .tag("t");

        assertThat(codes.nextLong()).isEqualTo(4158955);
    }

    @Test
    void aNewTagIsRefusedTheScrambleKeyOfAnother() {
        tracking().start();

        assertThat(tracking()
                        .tag("coupon", "format=C-{number:7}", "scramble-key=" + KEY)
                        .refusal())
                .contains("'coupon' is new", "scramble-key of", "'tracking'")
                .doesNotContain(KEY);
    }

    @Test
    void aScrambledTagThatIsRenamedKeepsItsCodesApart() {
        List<String> codes = new ArrayList<>(tracking().start().tag("tracking").nextStrings(100));

        IdGenerator renamed = node().tag("parcel", "format=TRK-{number:7}", "alphabet=base32", "check-digit=damm")
                .tag("parcel", "scramble-key=" + KEY, "moved-from.tag=tracking")
                .start()
                .tag("parcel");

        assertThat(renamed.nextStrings(100)).doesNotContainAnyElementsOf(codes);
        assertThat(renamed.parse(codes.get(0)).number()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            scramble-key=horse battery                                  | too short
            scramble-key=${NO_SUCH_VARIABLE} horse battery staple again | unresolved placeholder
            scramble-key=another horse battery staple, twice over       | another scramble-key
            scramble-key=                                               | is empty
            format=TRK-{number:3}                                       | 4
            format=TRK-{number:8}                                       | digits 7
            alphabet=decimal                                            | could equal one from then
            check-digit=luhn                                            | only for decimal
            floor-query=select 1                                        | scrambled
            strategy=snowflake                                          | scramble-key
            """)
    void aChangeThatCouldRepeatCodesIsRefusedAndTheKeyIsShownNowhere(String change, String cause, CapturedOutput log) {
        Node node = tracking().start();
        node.tag("tracking").nextString();

        Throwable refusal = catchThrowable(tracking().tag("tracking", change)::start);

        assertThat(refusal).hasMessageContaining(cause);
        assertThat(Throwables.getStackTrace(refusal)
                        + log.getAll()
                        + new IdsEndpoint(node.context().getBean(OpenTags.class), node::tag).ids()
                        + node.context().getBean("idStarterSettings")
                        + store.sql().queryForList("SCRIPT"))
                .contains("254d4a227f83dfcb")
                .doesNotContain("horse");
    }
}
