package dev.idstarter.internal.strategy.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.idstarter.harness.EngineRig;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.Verifiers;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.TagStatus;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** What a segment tag shows of itself, in its status and in the log. */
@ExtendWith(OutputCaptureExtension.class)
class SegmentStatusTest extends SegmentFixture {

    private static long lines(CapturedOutput log, String text) {
        return log.getAll().lines().filter(line -> line.contains(text)).count();
    }

    @Test
    void theFiguresFollowWhatWasIssuedAndReserved() {
        headroom = Duration.ZERO;
        Issuer ids = open(EngineRig.daily(4));

        takeSlowly(ids, 60);
        ids.nextLongs(200);
        rig.settle();

        TagStatus status = ids.status();
        assertThat(status.strategy()).isEqualTo("segment");
        assertThat(status.format()).isEqualTo("{yyyyMMdd}{4 digits}");
        assertThat(status.state()).isEqualTo(State.ISSUING);
        assertThat(status.period()).isEqualTo("2018-07-30");
        assertThat(status.issued()).isEqualTo(260);
        assertThat(status.buffered()).isEqualTo(store.counter(TODAY) - 260);
        assertThat(status.capacityUsed()).isCloseTo((double) store.counter(TODAY) / 9999, within(1e-9));
        assertThat(status.waits()).isEqualTo(1);
        assertThat(status.succeeded().count()).isEqualTo(3);
        assertThat(status.failed().count()).isZero();
        assertThat(status.lastError()).isNull();

        elapseUntil("2018-07-31T00:00:00Z");
        TagStatus nextDay = ids.status();
        assertThat(nextDay.period()).isEqualTo("2018-07-31");
        assertThat(nextDay.issued()).isEqualTo(260);
        assertThat(nextDay.buffered()).isZero();
        assertThat(nextDay.capacityUsed()).isZero();
        assertThat(nextDay.rate()).isCloseTo(0, within(1e-6));
    }

    @Test
    void aFailingStoreShowsUntilARetryInTheBackgroundSucceeds() {
        Issuer ids = open();
        store.beforeReserving = () -> {
            throw new IllegalStateException("password=secret");
        };

        takeSlowly(ids, 60);
        assertThat(ids.status().state()).isEqualTo(State.ON_BUFFER);
        assertThat(ids.status().failed().count()).isEqualTo(1);
        assertThat(ids.status().lastError()).isEqualTo("IllegalStateException");
        takeSlowly(ids, 40);
        assertThat(ids.status().state()).isEqualTo(State.UNAVAILABLE);

        store.beforeReserving = () -> {};
        rig.elapseAndSettle(Duration.ofSeconds(1));
        assertThat(ids.status().state()).isEqualTo(State.ISSUING);
        assertThat(ids.nextLong()).isEqualTo(101);
    }

    @Test
    void startUpWaitsForTheFirstReservationOnlyWithPrefill() throws Exception {
        for (boolean waits : new boolean[] {true, false}) {
            SegmentFixture node = new SegmentFixture();
            Guard<?> guard = node.rig.enter(
                    node.store, new SegmentStrategy(100, headroom, maxBuffer, waits, false), EngineRig.plain(null));
            Issuer ids = guard.issuer();
            Runnable release = node.store.hold();
            Runnable held = node.store.beforeReserving;
            CompletableFuture<Boolean> fetching = new CompletableFuture<>();
            node.store.beforeReserving = () -> {
                fetching.complete(true);
                held.run();
            };

            Future<Long> heldAtStart = node.rig.start(() -> {
                new Verifiers(verifyInterval).start(guard);
                ids.prefill();
                ids.awaitReady();
                return ids.status().buffered();
            });

            assertThat(fetching).succeedsWithin(EngineRig.TIMEOUT);
            if (!waits) {
                assertThat(heldAtStart).succeedsWithin(EngineRig.TIMEOUT);
            }
            release.run();
            node.rig.settle();
            assertThat(heldAtStart.get()).isEqualTo(waits ? 100 : 0);
            assertThat(ids.status().buffered()).isEqualTo(100);
        }
    }

    @Test
    void eightyPercentOfTheCapacityWarnsOncePerPeriod(CapturedOutput log) {
        step = null;
        Issuer ids = open(EngineRig.daily(2));

        takeSlowly(ids, 78);
        assertThat(lines(log, "80%")).isZero();
        takeSlowly(ids, 21);
        rig.elapseAndSettle(verifyInterval);
        assertThat(lines(log, "80%")).isEqualTo(1);
        assertThat(log)
                .contains("Tag 't' has used 80% of its 99 numbers for 2018-07-30. Raise id-starter.tags.t.digits");

        elapseUntil("2018-07-31T00:00:00Z");
        takeSlowly(ids, 99);
        assertThat(lines(log, "80% of its 99 numbers for 2018-07-31")).isEqualTo(1);
    }

    @Test
    void aClockBeyondTheLimitWarnsOnceAndKeepsTheStoresDate(CapturedOutput log) {
        store.now = rig.clock.instant();
        Issuer ids = open(EngineRig.daily(4));
        rig.elapseAndSettle(verifyInterval);

        elapseUntil("2018-07-30T12:04:00Z");
        assertThat(lines(log, "max-clock-skew")).isZero();
        elapseUntil("2019-07-30T12:00:00Z");

        assertThat(ids.nextLong()).isEqualTo(201807300001L);
        assertThat(ids.nextLong()).isEqualTo(201807300002L);
        assertThat(lines(log, "more than id-starter.max-clock-skew ahead")).isEqualTo(1);
        rig.clock.set("2018-07-30T12:00:10Z");
        rig.elapseAndSettle(Duration.ofSeconds(1));
        assertThat(lines(log, "within id-starter.max-clock-skew")).isEqualTo(1);
    }

    /** A suspended machine misses time on {@code nanoTime}, by which it advances the store's last reading. */
    @Test
    void aNodeThatWasSuspendedCatchesUpWithTheDateEvenWithoutVerification() {
        verifyInterval = Duration.ZERO;
        rig.executor.clock().storeSays(rig.clock.millis());
        Issuer ids = open(EngineRig.daily(4));

        store.now = Instant.parse("2018-07-31T09:00:00Z");
        elapseUntil("2018-07-31T09:00:00Z");
        rig.elapseAndSettle(Duration.ofSeconds(1));

        assertThat(ids.nextLong()).isEqualTo(201807310001L);
    }

    @Test
    void aScrapeAfterMidnightStartsNoReservation() {
        Issuer ids = open(EngineRig.daily(4));
        ids.nextLong();
        rig.settle();
        store.reservations();
        rig.clock.advance(Duration.ofDays(1));

        assertThat(ids.status().period()).isEqualTo("2018-07-31");
        rig.settle();

        assertThat(store.reservations()).isEmpty();
        assertThat(ids.status().buffered()).isZero();
    }
}
