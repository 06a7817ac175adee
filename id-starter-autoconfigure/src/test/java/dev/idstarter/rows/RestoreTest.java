package dev.idstarter.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdSeries;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import java.time.LocalDate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How far id-starter.restored skips. The contract of all strategies has nodes that race and restart. */
class RestoreTest {

    private final MovableClock clock = MovableClock.at("2018-07-30T12:00:00Z");

    @AutoClose
    final SqlBackend store = SqlBackend.h2();

    private String firstId(Node.Builder builder) {
        try (Node node = builder.start()) {
            return node.tag("t").nextString();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "step=1 headroom=0 prefill=false max-buffer=1",
                "strategy=series",
                "strategy=sharded-step shards=1"
            })
    void eachNewLabelSkipsATenthOfWhatIsLeft(String settings) {
        Node.Builder node = store.node()
                .clock(clock)
                .tag("t", "date-pattern=none", "digits=4")
                .tag("t", settings.split(" "));
        assertThat(firstId(node)).isEqualTo("0001");

        assertThat(firstId(node.with("restored=a"))).isBetween("1001", "1002");
        assertThat(firstId(node.with("restored=A"))).isBetween("1901", "1904");
        assertThat(firstId(node.with("restored=a"))).as("an old label").isBetween("1902", "1906");
    }

    @Test
    void aDayThatTheBackupLacksIsSkippedAndTheNextDayIsNot() {
        Node.Builder node =
                store.node().clock(clock).tag("t", "date-pattern=yyyyMMdd", "digits=6", "step=10", "headroom=0");
        firstId(node);
        clock.set("2018-07-31T12:00:00Z");

        assertThat(firstId(node.with("restored=a"))).isEqualTo("20180731100000");
        clock.set("2018-08-01T12:00:00Z");
        assertThat(firstId(node)).isEqualTo("20180801000001");
    }

    @Test
    void aSeriesSkipsInEveryScopeAndPeriodUpToTheRestore() {
        Node.Builder node =
                store.node().clock(clock).tag("t", "strategy=series", "scope=shop", "format={yyyy}-{shop}-{number:3}");
        LocalDate lastYear = LocalDate.of(2017, 12, 31);
        try (Node before = node.start()) {
            ((IdSeries) before.tag("t")).in("a").nextStrings(99);
            ((IdSeries) before.tag("t")).in("a").on(lastYear).nextStrings(499);
        }

        IdSeries series = (IdSeries) node.with("restored=a").start().tag("t");

        assertThat(series.in("a").nextString()).isEqualTo("2018-a-190");
        assertThat(series.in("a").on(lastYear).nextString()).isEqualTo("2017-a-550");
        assertThat(series.in("b").nextString()).isEqualTo("2018-b-100");
        clock.set("2019-01-01T12:00:00Z");
        assertThat(series.in("b").nextString()).isEqualTo("2019-b-001");
    }

    @Test
    void aScopeThatTheBackupLacksSkipsThoughItsSetUpRunsAgain() {
        Node.Builder node = store.node().clock(clock).tag("t", "strategy=series", "scope=shop", "digits=4");
        node.start().close();
        IdSeries series = (IdSeries) node.with("restored=a").start().tag("t");

        series.in("low").continueAfter(99);
        series.in("high").continueAfter(5000);

        assertThat(series.in("low").nextLong()).isEqualTo(1000);
        assertThat(series.in("high").nextLong()).isEqualTo(5001);
    }

    @Test
    void aLabelPastItsLimitIsRefused() {
        assertThat(store.node().tag("t").with("restored=" + "x".repeat(101)).refusal())
                .contains("id-starter.restored", "100");
    }
}
