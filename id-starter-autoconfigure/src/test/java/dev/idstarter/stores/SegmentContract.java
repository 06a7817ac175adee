package dev.idstarter.stores;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.flat;
import static dev.idstarter.harness.Threads.times;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdGenerator;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.harness.Backend;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What every store does for segments. Each store's test extends this and runs it on a real server. */
abstract class SegmentContract<B extends Backend> {

    static final String DAILY = "date-pattern=yyyyMMdd";

    final MovableClock clock = MovableClock.at("2018-07-30T12:00:00Z");
    B store;

    abstract B newBackend();

    @BeforeEach
    void open() {
        store = newBackend();
    }

    @AfterEach
    void close() {
        if (store != null) {
            store.close();
        }
    }

    Node.Builder node() {
        return store.node().clock(clock);
    }

    static List<Long> range(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }

    @Test
    void prefillReservesOneStepAndIdsRiseFromOne() {
        IdGenerator ids = node().tag("user", "step=10").start().tag("user");

        assertThat(store.counter("user")).isEqualTo(10);
        assertThat(times(500, ids::nextLong)).isEqualTo(range(1, 500));
        assertThat(store.counter("user")).isGreaterThanOrEqualTo(500);
    }

    @Test
    void nodesThatStartAndCrossMidnightTogetherShareOneCounterPerDay() {
        Node.Builder builder = node().tag("order", DAILY, "digits=6", "step=7", "headroom=0");
        List<Node> nodes = together(4, i -> builder.start());

        List<String> today = flat(together(8, i -> times(25, nodes.get(i % 4).tag("order")::nextString)));
        clock.set("2018-07-31T00:00:00Z");
        List<String> tomorrow = flat(together(8, i -> times(25, nodes.get(i % 4).tag("order")::nextString)));

        assertThat(today).doesNotHaveDuplicates().allMatch(id -> id.startsWith("20180730"));
        assertThat(tomorrow).doesNotHaveDuplicates().allMatch(id -> id.startsWith("20180731"));
        assertThat(tomorrow).contains("20180731000001");
        assertThat(store.counter("order@20180731")).isBetween(200L, 200L + 4 * 14);
    }

    @Test
    void startAppliesOnce() {
        Node.Builder builder = node().tag("user", "start=1000", "step=20");
        Node a = builder.start();
        List<Long> ids = new ArrayList<>(times(50, a.tag("user")::nextLong));
        ids.add(builder.start().tag("user").nextLong());
        a.close();
        ids.add(builder.start().tag("user").nextLong());

        assertThat(ids).startsWith(1000L).isSorted().doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({
        "yyyyMMdd, daily,   @20180730, 2018-07-31, 201807310001",
        "yyyyMM,   monthly, @201807,   2018-08-01, 2018080001",
        "yyyy,     yearly,  @2018,     2019-01-01, 20190001",
        "yyyyMMdd, monthly, @201807,   2018-07-31, 201807310002",
        "yyyyMMdd, never,   '',        2019-01-01, 201901010002"
    })
    void eachPeriodHasItsOwnCounter(String pattern, String reset, String suffix, String later, String expected) {
        IdGenerator ids = node().tag("t", "date-pattern=" + pattern, "reset=" + reset, "digits=4")
                .start()
                .tag("t");
        assertThat(ids.nextString()).startsWith("2018").endsWith("0001");
        assertThat(store.counter("t" + suffix)).isBetween(1L, 20L);

        clock.set(later + "T00:00:00Z");

        assertThat(ids.nextString()).isEqualTo(expected);
    }

    @Test
    void theDayTurnsInTheTagsZone() {
        clock.set("2018-07-30T15:59:59Z");
        IdGenerator ids =
                node().tag("t", DAILY, "digits=4", "zone=Asia/Shanghai").start().tag("t");

        assertThat(ids.nextLong()).isEqualTo(201807300001L);
        clock.set("2018-07-30T16:00:00Z");
        assertThat(ids.nextLong()).isEqualTo(201807310001L);
    }

    @Test
    void clocksOnBothSidesOfMidnightRepeatNothing() {
        MovableClock ahead = MovableClock.at("2018-07-31T00:00:02Z");
        clock.set("2018-07-30T23:59:58Z");
        IdGenerator b = node().tag("t", DAILY, "step=3").start().tag("t");
        IdGenerator a =
                store.node().clock(ahead).tag("t", DAILY, "step=3").start().tag("t");

        List<String> ids = new ArrayList<>(flat(times(30, () -> List.of(a.nextString(), b.nextString()))));
        ahead.set("2018-07-30T23:59:59Z");
        ids.addAll(flat(times(30, () -> List.of(a.nextString(), b.nextString()))));

        assertThat(ids).doesNotHaveDuplicates().contains("201807301");
    }

    @Test
    void aClockThatIsAYearAheadOpensNoFutureCounter() {
        Instant now = Instant.now();
        clock.set(now);
        IdGenerator ids = node().tag("t", DAILY, "digits=6").start().tag("t");

        clock.set(now.plus(Duration.ofDays(365)));
        LocalDate issued = ids.parse(ids.nextString()).date().orElseThrow();

        LocalDate latest = LocalDate.ofInstant(now, ZoneOffset.UTC).plusDays(1);
        assertThat(issued).isBeforeOrEqualTo(latest);
        assertThat(LocalDate.parse(store.state("t", "newest_period"))).isBeforeOrEqualTo(latest);
    }

    @Test
    void anActiveTagReservesInTheNextPeriodAheadOfTimeAndAnIdleOneDoesNot() {
        Node node = node().tag("active", DAILY, "step=10")
                .tag("idle", DAILY, "step=10")
                .start();
        node.tag("active").nextString();
        assertThat(store.counter("active@20180731")).isNull();

        clock.set("2018-07-30T23:55:00Z");

        eventually(() -> assertThat(store.counter("active@20180731")).isEqualTo(10));
        assertThat(node.status("idle").period()).isEqualTo("2018-07-30");
        assertThat(store.counter("idle@20180731")).isNull();
        assertThat(node.tag("active").nextString()).isEqualTo("201807302");
    }

    @Test
    void aLaggingNodeWhoseCounterWasClearedAwayUsesTheNewest() {
        node().tag("t", DAILY, "step=10").start().tag("t").nextString();
        MovableClock later = MovableClock.at("2018-07-31T12:00:00Z");
        store.node().clock(later).tag("t", DAILY, "step=10").start();
        store.deleteCounter("t@20180730");

        IdGenerator lagging = node().tag("t", DAILY, "step=10").start().tag("t");

        assertThat(lagging.nextString()).isEqualTo("2018073111");
        assertThat(store.counter("t@20180730")).isNull();
    }

    @Test
    void aFullWidthThrowsUntilTheNextPeriod() {
        Node node = node().tag("t", DAILY, "digits=2").start();
        IdGenerator ids = node.tag("t");

        assertThat(times(90, ids::nextLong)).isEqualTo(range(2018073001, 2018073090));
        assertThatThrownBy(() -> ids.nextLongs(20))
                .isInstanceOf(SequenceExhaustedException.class)
                .hasMessageContaining("9 numbers left");
        assertThat(ids.nextLong()).isEqualTo(2018073091);
        assertThat(ids.nextLongs(8)).endsWith(2018073099);
        assertThatThrownBy(ids::nextString)
                .isInstanceOf(SequenceExhaustedException.class)
                .hasMessageStartingWith(
                        "Tag 't' has used all 99 numbers for 2018-07-30. Raise id-starter.tags.t.digits")
                .hasMessageEndingWith("(now 2).");
        assertThat(node.status("t").state()).isEqualTo(State.EXHAUSTED);

        clock.set("2018-07-31T00:00:00Z");
        assertThat(ids.nextString()).isEqualTo("2018073101");
    }

    @Test
    void aFullTemplateIsWidenedInItsFormat() {
        IdGenerator ids = node().tag("t", "format={number:1}/A").start().tag("t");

        assertThatThrownBy(() -> times(10, ids::nextString))
                .hasMessageEndingWith("Raise the width of {number} in id-starter.tags.t.format (now 1).");
    }

    @Test
    void aBatchThatAnotherNodeLeftNoRoomForUsesNothingUp() {
        Node.Builder builder = node().with("verify-interval=0").tag("t", "digits=2");
        IdGenerator a = builder.start().tag("t");
        Node b = builder.start();
        b.tag("t").nextLongs(89);
        b.close();
        long before = store.counter("t");

        assertThatThrownBy(() -> a.nextLongs(20)).isInstanceOf(SequenceExhaustedException.class);

        assertThat(store.counter("t")).isEqualTo(before);
        assertThat(a.nextLongs(5)).hasSize(5);
    }

    @Test
    void countersAreExactUpToTheLastLong() {
        IdGenerator ids = node().tag("t", "start=" + (Long.MAX_VALUE - 24), "step=7")
                .start()
                .tag("t");

        assertThat(times(25, ids::nextLong)).isEqualTo(range(Long.MAX_VALUE - 24, Long.MAX_VALUE));
        assertThatThrownBy(ids::nextLong).isInstanceOf(SequenceExhaustedException.class);
        assertThat(store.counter("t")).isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void digitsMayRiseWhileANarrowerNodeRuns() {
        IdGenerator narrow = node().tag("t", "digits=2").start().tag("t");
        String old = narrow.nextString();
        IdGenerator wide = node().tag("t", "digits=3").start().tag("t");

        List<Long> numbers = new ArrayList<>(times(150, wide::nextLong));
        assertThatThrownBy(() -> times(3, () -> numbers.add(narrow.nextLong())))
                .isInstanceOf(SequenceExhaustedException.class);

        assertThat(numbers).doesNotHaveDuplicates().doesNotContain(1L);
        assertThat(wide.parse(old).number()).isEqualTo(1);
        assertThat(store.state("t", "digits")).isEqualTo("3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            reset=monthly       | Restore id-starter.tags.t.reset (daily)
            date-pattern=yyyyddMM | has had the format {yyyyMMdd}{6 digits}{luhn}
            check-digit=damm    | A new ID could equal one from then
            digits=5            | Restore id-starter.tags.t.digits (6)
            """)
    void aChangeThatCouldRepeatIdsIsRefusedAndWritesNothing(String change, String cause) {
        Node.Builder builder = node().tag("t", DAILY, "digits=6", "check-digit=luhn");
        builder.start().close();
        long counter = store.counter("t@20180730");

        assertThat(node().tag("first")
                        .tag("t", DAILY, "digits=6", "check-digit=luhn", change)
                        .refusal())
                .contains("Tag 't'", cause);

        assertThat(store.counter("t@20180730")).isEqualTo(counter);
        assertThat(store.counter("t@201807")).isNull();
        assertThat(store.counter("first")).isNull();
        assertThat(store.state("first", "strategy")).isNull();
    }

    @Test
    void aCounterFromOlderCodeIsAdoptedButNotUnderAnotherReset() {
        node().tag("other").start();
        store.setCounter("t", 700);

        assertThat(node().tag("t", DAILY).refusal()).contains("Tag 't'", "id-starter.tags.t.reset", "never");
        assertThat(node().with("create-missing=false")
                        .tag("t", "start=5")
                        .start()
                        .tag("t")
                        .nextLong())
                .isEqualTo(701);
    }

    @Test
    void withoutCreateMissingANewTagIsRefused() {
        node().tag("known").start();

        assertThat(node().with("create-missing=false").tag("known").tag("typo").refusal())
                .contains("never seen tag 'typo'", "id-starter.create-missing");
        assertThat(store.counter("typo")).isNull();
    }

    @Test
    void aRecordFromALaterReleaseIsRefused() {
        node().tag("t").start().close();
        store.setState("t", "format_version", 4);

        assertThat(node().tag("t").refusal()).contains("format version '4'", "Upgrade");
    }

    @Test
    void aTagsNameStaysText() {
        String tag = "订单 o'brien\"; --%_\\";
        Node.Builder builder = node().tag(tag, "step=10", "prefix=单'");

        assertThat(builder.start().tag(tag).nextString()).isEqualTo("单'1");
        assertThat(builder.start().tag(tag).nextString()).isEqualTo("单'11");
        assertThat(store.counter(tag)).isEqualTo(20);
    }

    @Test
    void aDeletedCounterIsNotCreatedAgain() {
        IdGenerator ids = node().with("verify-interval=0")
                .tag("t", "step=10", "headroom=0")
                .start()
                .tag("t");
        store.deleteCounter("t");

        assertThatThrownBy(() -> times(11, ids::nextLong))
                .isInstanceOf(CounterRewoundException.class)
                .hasMessageContaining("Tag 't'");
        eventually(() -> assertThat(store.state("t", "stop_mark")).isEqualTo("10"));
        assertThat(store.counter("t")).isNull();
    }

    @Test
    void todaysCounterLostWhileNoNodeRanStopsTheNextOne() {
        Node.Builder builder = node().tag("t", DAILY).tag("other");
        builder.start().close();
        store.deleteCounter("t@20180730");

        Node b = builder.start();

        assertThatThrownBy(b.tag("t")::nextString).isInstanceOf(CounterRewoundException.class);
        assertThat(store.counter("t@20180730")).isNull();
        assertThat(b.tag("other").nextLong()).isEqualTo(5001);
    }

    @ParameterizedTest
    @CsvSource({
        "set back, process",
        "set back, thread",
        "deleted, process",
        "record deleted, process",
        "all deleted, process"
    })
    void aRewindStopsEveryNodeUntilTheDocumentedStepsResumeThem(String fault, String ordering) {
        Node.Builder builder = node().with("verify-interval=100ms").tag("t", "step=1000", "ordering=" + ordering);
        List<Node> nodes = new ArrayList<>(List.of(builder.start(), builder.start()));
        List<Long> ids = new ArrayList<>();
        nodes.forEach(node -> ids.addAll(times(100, node.tag("t")::nextLong)));

        if (fault.equals("set back")) {
            store.setCounter("t", 5);
        }
        if (fault.equals("deleted") || fault.equals("all deleted")) {
            store.deleteCounter("t");
        }
        if (fault.equals("record deleted") || fault.equals("all deleted")) {
            store.deleteState("t");
        }
        eventually(() -> assertThat(nodes).allMatch(node -> node.status("t").state() == State.STOPPED));
        eventually(() -> assertThat(store.state("t", "stop_mark")).isEqualTo("2000"));
        nodes.add(builder.start());

        for (Node node : nodes) {
            assertThatThrownBy(node.tag("t")::nextLong).isInstanceOf(CounterRewoundException.class);
        }
        String message = catchThrowable(nodes.get(2).tag("t")::nextLong).getMessage();
        assertThat(message).contains("The highest number known is 2,000.");
        store.resume(message, 3000);
        eventually(() -> assertThat(nodes).allMatch(node -> node.status("t").state() == State.ISSUING));
        List<Long> later = flat(together(3, i -> times(1500, nodes.get(i).tag("t")::nextLong)));

        assertThat(Collections.max(ids)).isLessThanOrEqualTo(2000);
        assertThat(later).doesNotHaveDuplicates().allMatch(id -> id > 3000);
    }
}
