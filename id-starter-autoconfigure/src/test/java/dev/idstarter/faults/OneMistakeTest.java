package dev.idstarter.faults;

import static dev.idstarter.faults.Calls.awaitState;
import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdGenerator;
import dev.idstarter.SegmentSource;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A node that is set up wrongly stops itself, and no restart or documented step uses a tag up. */
class OneMistakeTest {

    private static final String DAILY = "date-pattern=yyyyMMdd";

    @AutoClose
    private final SqlBackend store = SqlBackend.h2();

    private final MovableClock clock = MovableClock.at("2018-07-30T12:00:00Z");

    private Node.Builder node() {
        return store.node().clock(clock).with("verify-interval=20ms");
    }

    @ParameterizedTest
    @CsvSource({"segment, segment-table", "sharded-step, sequence-table"})
    void aMisspeltTableIsRefusedAndCreatesNothing(String strategy, String property) {
        Node.Builder builder = node().tag("t", "strategy=" + strategy, "prefix=T");
        IdGenerator running = builder.start().tag("t");
        running.nextString();
        List<?> tables = store.sql().queryForList("SHOW TABLES");

        assertThat(builder.with("jdbc." + property + "=typo").refusal())
                .contains("Tag 't'", "no table typo", "wrong place", "id-starter.jdbc." + property);

        assertThat(store.sql().queryForList("SHOW TABLES")).isEqualTo(tables);
        assertThat(store.state("t", "stop_mark")).isNull();
        assertThat(running.nextStrings(6000)).doesNotHaveDuplicates();
    }

    @Test
    void aNodeOnAnotherTableDoesNotOpenTheNextDayThere() {
        Node.Builder builder = node().tag("t", DAILY, "digits=6");
        IdGenerator running = builder.start().tag("t");
        store.sql().execute("CREATE TABLE other AS SELECT * FROM leafsegment WHERE 1 = 0");
        clock.set("2018-07-31T00:00:00Z");

        assertThat(builder.with("jdbc.segment-table=other").refusal()).contains("table leafsegment", "has other");

        assertThat(store.rows("other")).isEmpty();
        assertThat(running.nextString()).isEqualTo("20180731000001");
    }

    @Test
    void aTableThatIsRenamedWithItsRowsGoesOn() {
        Node.Builder builder = node().tag("t", "step=10");
        builder.start().close();
        store.sql().execute("ALTER TABLE leafsegment RENAME TO counters");

        assertThat(builder.with("jdbc.segment-table=counters").start().tag("t").nextLong())
                .isEqualTo(11);
    }

    @Test
    void aNodeThatFindsNoRowsIsRefusedOrStopsItselfAlone() {
        Node.Builder builder = node().tag("t", "strategy=sharded-step", "prefix=T");
        IdGenerator running = builder.start().tag("t");
        store.sql().execute("CREATE TABLE other AS SELECT * FROM id_sequence WHERE 1 = 0");
        assertThat(builder.with("jdbc.sequence-table=other").refusal()).contains("table id_sequence", "has other");
        // A record that 0.2 has written names no table.
        store.sql().update("DELETE FROM id_tag_detail WHERE name = 'table'");

        IdGenerator misled = builder.start().tag("t");

        assertThatThrownBy(misled::nextString)
                .isInstanceOf(CounterRewoundException.class)
                .message()
                .containsSubsequence("stopped on this node", "wrong place", "UPDATE");
        assertThat(store.state("t", "stops")).isEqualTo("0");
        assertThat(running.nextString()).isEqualTo("T2018073000000001");
    }

    @Test
    @Tag("slow")
    void twoHundredIdleRestartsCostASixDigitTagOneFiftieth() {
        Node.Builder builder = node().tag("t", DAILY, "digits=6");
        for (int i = 0; i < 200; i++) {
            builder.start().close();
        }

        assertThat(builder.start().tag("t").nextString()).isEqualTo("20180730019801");
    }

    @ParameterizedTest
    @CsvSource({"strategy=segment", "strategy=sharded-step"})
    void theStepsInTheMessageLeaveANarrowTagWorkingAndSkipNoMoreThanTheySay(String strategy) {
        Node.Builder builder = node().tag("t", strategy, DAILY, "digits=6");
        Node node = (strategy.contains("sharded") ? builder.tag("t", "shards=1") : builder).start();
        node.tag("t").nextLongs(50);
        store.sql().update("UPDATE leafsegment SET max_id = 3");
        store.sql().update("UPDATE id_sequence SET current_value = 3");
        eventually(() -> assertThat(store.state("t", "stop_mark")).isNotNull());

        String message = catchThrowable(node.tag("t")::nextLong).getMessage();
        long n = figure("highest number known is ", message) + figure("and add ", message);
        store.resume(message, n);

        awaitState(node, List.of("t"), State.ISSUING);
        assertThat(message).contains("was set back to 3");
        assertThat(node.tag("t").parse(node.tag("t").nextString()).number())
                .isEqualTo(n + 1)
                .isLessThan(10_000);
    }

    private static long figure(String lead, String message) {
        return Long.parseLong(Pattern.compile(lead + "([0-9,]+)")
                .matcher(message)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1)
                .replace(",", ""));
    }

    @ParameterizedTest
    @CsvSource({"ordering=process", "ordering=thread"})
    void aContextThatIsStartedAgainDropsWhatItHeld(String ordering) {
        Node node = node().tag("t", "step=1000", ordering).start();
        times(100, node.tag("t")::nextLong);

        node.context().stop();
        assertThat(node.tag("t").nextLong()).isEqualTo(101);
        node.context().start();

        assertThat(node.tag("t").nextLong()).isEqualTo(1001);
    }

    @Test
    void reservationsThatCommitAndThenFailCostFewNumbers() {
        AtomicLong counter = new AtomicLong();
        AtomicInteger attempts = new AtomicInteger();
        SegmentSource source = (name, n) -> {
            counter.addAndGet(n);
            attempts.incrementAndGet();
            throw new IllegalStateException("The reply was lost");
        };

        node().bean("source", SegmentSource.class, () -> source)
                .tag("t", "store=custom")
                .start();

        eventually(() -> assertThat(attempts).hasValueGreaterThan(6));
        assertThat(counter).hasValueLessThan(10_020);
    }

    @Test
    void aRangeWhoseReplyComesAfterTheTimeoutIsUsed() {
        AtomicLong counter = new AtomicLong();
        Executor later = CompletableFuture.delayedExecutor(60, TimeUnit.MILLISECONDS);
        SegmentSource slow = (name, n) -> {
            long last = counter.addAndGet(n);
            return CompletableFuture.supplyAsync(() -> last, later).join();
        };

        Node node = node().with("timeout=20ms")
                .bean("source", SegmentSource.class, () -> slow)
                .tag("t", "store=custom", "step=100")
                .start();

        eventually(() -> assertThat(node.status("t").buffered()).isPositive());
        assertThat(node.tag("t").nextLong()).isLessThan(200);
        assertThat(counter).hasValueLessThan(250);
    }
}
