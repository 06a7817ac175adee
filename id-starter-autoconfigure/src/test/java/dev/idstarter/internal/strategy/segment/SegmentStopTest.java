package dev.idstarter.internal.strategy.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.harness.EngineRig;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.tag.Issuer;
import java.time.LocalDate;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A segment tag on a store that forgets, or that others have changed. */
class SegmentStopTest extends SegmentFixture {

    @Test
    void aMarkForAnEarlierDayMovesToTheDayThatThisNodeFindsSetBack() {
        Issuer ids = open(EngineRig.daily(6));
        elapseUntil("2018-07-31T00:00:01Z");
        takeSlowly(ids, 10);

        store.set(TOMORROW, 0);
        store.mark(new StopMark(LocalDate.parse("2018-07-30"), 700), 1);
        rig.elapseAndSettle(verifyInterval);

        assertThat(store.record("t").mark()).isEqualTo(new StopMark(LocalDate.parse("2018-07-31"), 100));
        assertThatThrownBy(ids::nextLong)
                .isInstanceOf(CounterRewoundException.class)
                .hasMessageEndingWith("raise t" + TOMORROW);
    }

    @Test
    void aRewindWhoseMarkCouldNotBeWrittenStaysStoppedWhenTheCounterIsOvertaken() {
        Issuer ids = open();
        store.set("", 0);
        store.beforeRecord = () -> {
            throw new IllegalStateException("read-only");
        };
        rig.elapseAndSettle(verifyInterval);

        store.set("", 500);
        store.beforeRecord = () -> {};
        rig.elapseAndSettle(verifyInterval);

        assertThatThrownBy(ids::nextLong).isInstanceOf(CounterRewoundException.class);
        assertThat(store.record("t").mark().number()).isEqualTo(100);
    }

    /** The counter has passed this node's numbers, but other nodes may hold some of them. */
    @Test
    void aResumeThatCouldNotKnowOfThisNodesNumbersIsFollowedByAnotherStop() {
        Issuer ids = open();
        store.set("", 0);
        store.beforeRecord = () -> {
            throw new IllegalStateException("read-only");
        };
        rig.elapseAndSettle(verifyInterval);

        store.beforeRecord = () -> {};
        store.set("", 500);
        store.mark(null, 1);
        rig.elapseAndSettle(verifyInterval);

        assertThat(store.record("t").mark().number()).isEqualTo(100);
        assertThatThrownBy(ids::nextLong).isInstanceOf(CounterRewoundException.class);

        store.mark(null, 2);
        rig.elapseAndSettle(verifyInterval);

        assertThat(ids.nextLong()).isEqualTo(501);
    }

    @Test
    void aNodeThatSleptThroughAStopDropsWhatItHolds() {
        Issuer ids = open();

        store.set("", 500);
        store.mark(null, 1);
        rig.elapseAndSettle(verifyInterval);

        assertThat(ids.nextLong()).isEqualTo(501);
    }

    @Test
    void aStoreThatIgnoresReservationsIsAskedAFewTimesAndThenAfterAPause() {
        Issuer ids = open();
        AtomicInteger asked = new AtomicInteger();
        store.deaf = true;
        store.beforeReserving = () -> store.deaf = asked.incrementAndGet() < 1000;

        takeSlowly(ids, 50);

        assertThat(asked).hasValueBetween(1, 20);
        assertThat(ids.status().failed().count()).isEqualTo(1);
    }
}
