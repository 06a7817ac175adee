package dev.idstarter.internal.strategy.sharded;

import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdGenerationException;
import dev.idstarter.IdGenerator;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Sharded-step rows that an operator changes, by mistake or with the statements in a stopped tag's message. */
class EditedRowsTest {

    private final SqlBackend store = SqlBackend.h2();
    private final MovableClock clock = MovableClock.at("2018-07-30T12:00:00Z");
    private final Node.Builder node =
            store.node().clock(clock).with("verify-interval=0").tag("t", "strategy=sharded-step");

    @AfterEach
    void close() {
        store.close();
    }

    /** Ends the node that has stopped, so that only the store knows the past, and runs the steps. */
    private IdGenerator resume(Node stopped, long n) {
        Throwable stop = catchThrowable(() -> times(5, stopped.tag("t")::nextLong));
        assertThat(stop).isInstanceOf(CounterRewoundException.class);
        stopped.close();
        store.resume(stop.getMessage(), n);
        return node.start().tag("t");
    }

    @Test
    void resumingAfterARewindOfYesterdaysRowKeepsTodaysNumbersUsed() {
        Node first = node.start();
        first.tag("t").nextLongs(20);
        clock.set("2018-07-31T00:00:00Z");
        List<Long> today = times(2, first.tag("t")::nextLong);

        store.sql().update("UPDATE id_sequence SET current_value = default_value WHERE name = 't_2'");

        assertThat(resume(first, 100).nextLongs(5)).doesNotContain(today.get(0), today.get(1));
    }

    @Test
    void resumingKeepsTheNumbersOfANodeThatWasADayAheadUsed() {
        clock.set("2018-07-30T23:59:59Z");
        Node lagging = node.start();
        lagging.tag("t").nextLongs(21);
        MovableClock later = MovableClock.at("2018-07-31T00:00:01Z");
        Node ahead = node.clock(later).start();
        long issued = ahead.tag("t").nextLong();
        ahead.close();

        store.sql().update("UPDATE id_sequence SET current_value = default_value WHERE name = 't_1'");

        assertThat(resume(lagging, 100).nextLongs(5)).doesNotContain(issued);
    }

    @Test
    void resumingFromAMarkThatWasSetByHandKeepsTodaysNumbersUsed() {
        Node first = node.start();
        long[] issued = first.tag("t").nextLongs(20);

        store.setState("t", "stop_mark", 20);

        assertThat(resume(first, 100).nextLongs(5)).doesNotContain(issued);
    }

    @Test
    void aNodeThatStartsOnALostRowReportsWhatTheOthersHaveIssued() {
        Node first = node.start();
        first.tag("t").nextLongs(20);
        first.close();

        store.sql().update("DELETE FROM id_sequence WHERE name = 't_0'");

        assertThatThrownBy(node.start().tag("t")::nextLong).hasMessageContaining("The highest number known is 20.");
    }

    @Test
    void rowsRaisedOntoNumbersThatAnotherRowHasIssuedStopTheTag() {
        Node.Builder builder = node.tag("t", "shards=2");
        builder.start().tag("t").nextLongs(2);
        store.sql().update("UPDATE id_sequence SET current_value = 100 WHERE name = 't_1'");
        IdGenerator ids = builder.start().tag("t");

        store.sql().update("UPDATE id_sequence SET current_value = current_value + 11");

        assertThatThrownBy(ids::nextLong).isInstanceOf(CounterRewoundException.class);
    }

    @Test
    void aRowPutBackOnItsOwnRemainderIsRefusedWhileAnotherRowUsesThat() {
        node.tag("t", "shards=2").start().tag("t").nextLongs(2);
        store.sql().update("UPDATE id_sequence SET current_value = current_value + 1");
        IdGenerator ids = node.start().tag("t");

        store.sql().update("UPDATE id_sequence SET current_value = 3 WHERE name = 't_0'");

        assertThatThrownBy(() -> times(2, ids::nextLong)).isInstanceOf(IdGenerationException.class);
    }

    @Test
    void rowsThatWereRaisedOntoEachOthersRemaindersCrossMidnightOneAtATime() {
        node.start().tag("t").nextLongs(5);
        store.sql().update("UPDATE id_sequence SET current_value = default_value + 999");
        IdGenerator ids = node.start().tag("t");
        clock.set("2018-07-31T00:00:00Z");

        assertThat(ids.nextString()).isEqualTo("2018073100000001");
        assertThat(ids.nextStrings(2)).containsExactly("2018073100000002", "2018073100000003");
        assertThat(node.start().tag("t").nextString()).isEqualTo("2018073100000004");
    }
}
