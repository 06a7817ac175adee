package dev.idstarter.internal.strategy.segment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.harness.EngineRig;
import dev.idstarter.internal.engine.tag.Issuer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When a segment tag reserves, and how much it holds. */
class ReservationSizingTest extends SegmentFixture {

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, 100})
    void theNextRangeIsRequestedByTheTimeHalfOfWhatIsHeldIsUsed(int size) {
        step = size;
        headroom = Duration.ZERO;
        Issuer ids = open();

        for (int refill = 0; refill < 5; refill++) {
            long half = (ids.status().buffered() + 1) / 2;
            long before = store.counter("");
            for (int i = 0; i < half; i++) {
                ids.nextLong();
            }
            rig.settle();
            assertThat(store.counter("")).isEqualTo(before + size);
        }
        assertThat(ids.status().waits()).isZero();
    }

    @Test
    void aBusyTagHoldsAboutItsHeadroomAndLessWhenDemandFalls() {
        Issuer ids = open();

        takeSteadily(ids, 1000, 150);
        assertThat(ids.status().rate()).isBetween(900.0, 1100.0);
        assertThat(ids.status().buffered()).isBetween(270_000L, 500_000L);

        takeSteadily(ids, 100, 5000);
        store.reservations();
        assertThat(takeSteadily(ids, 100, 400)).isLessThan(50_000);
        assertThat(ids.status().buffered()).isGreaterThan(27_000);
        assertThat(store.reservations()).isNotEmpty().allMatch(size -> size < 25_000);
    }

    @Test
    void aTagThatWasNeverBusyHoldsAtMostTwoSteps() {
        Issuer ids = open();

        long most = takeSlowly(ids, 99);
        rig.elapseAndSettle(Duration.ofHours(1));
        for (int i = 0; i < 1000; i++) {
            most = Math.max(most, takeSlowly(ids, 1));
            rig.elapseAndSettle(Duration.ofSeconds(10));
        }

        assertThat(most).isBetween(101L, 200L);
        assertThat(store.reservations()).containsOnly(100L);
    }

    @ParameterizedTest
    @CsvSource({
        // digits, step, max-buffer, most held
        "5,    , 10000000,  999",
        "4,  10, 10000000,   99",
        "4, 100, 10000000,  200",
        "4, 100,      150,  150",
        " , 100,     1000, 1000"
    })
    void aBusyTagFillsUpToItsCapAndNoFurther(Integer digits, Integer size, long limit, long cap) {
        step = size;
        maxBuffer = limit;
        Issuer ids = open(EngineRig.plain(digits));

        assertThat(takeSlowly(ids, size == null ? 6000 : 1500)).isEqualTo(cap);
    }

    @Test
    void aTagWhoseHundredthIsLessThanOneHoldsOneNumber() {
        step = null;
        Issuer ids = open(EngineRig.plain(2));

        assertThat(takeSlowly(ids, 99)).isEqualTo(1);
        assertThat(ids.status().waits()).isZero();
    }

    @Test
    void aTagThatMayHoldTwoStepsReservesNoLessThanOne() {
        Issuer ids = open(EngineRig.plain(4));

        takeSlowly(ids, 1000);

        assertThat(store.reservations()).allMatch(size -> size >= 100);
    }

    @Test
    void maxBufferCoversBothPeriodsAndWhatIsOnItsWay() {
        maxBuffer = 100;
        Issuer ids = open(EngineRig.daily(8));
        Runnable release = store.hold();
        ids.nextLongs(100);

        rig.elapse(Duration.parse("PT11H56M"));
        release.run();
        rig.settle();

        assertThat(store.counter(TODAY) + store.counter(TOMORROW) - 100).isBetween(1L, 100L);
    }

    @Test
    void aTagAtMaxBufferSharesItWithTheNextPeriodWithoutAFloodOfReservations() {
        maxBuffer = 1000;
        Issuer ids = open(EngineRig.daily(8));
        elapseUntil("2018-07-30T23:54:59Z");
        takeSlowly(ids, 1000);
        elapseUntil("2018-07-30T23:55:00Z");
        store.reservations();

        for (int i = 0; i < 2000; i++) {
            assertThat(takeSlowly(ids, 1) + store.counter(TOMORROW)).isLessThanOrEqualTo(1000);
        }

        assertThat(store.reservations()).hasSizeLessThanOrEqualTo(20);
        assertThat(store.counter(TOMORROW)).isGreaterThan(300);
        assertThat(ids.status().waits()).isZero();
    }

    @Test
    void noHeadroomFixesTheReservationAtOneStep() {
        headroom = Duration.ZERO;
        Issuer ids = open();

        assertThat(takeSteadily(ids, 1000, 10)).isLessThanOrEqualTo(200);
        assertThat(store.reservations()).containsOnly(100L);
    }

    @Test
    void oneFetchIsInFlightHoweverManyCallersWait() throws Exception {
        step = 10;
        Issuer ids = open();
        Runnable release = store.hold();
        Runnable held = store.beforeReserving;
        AtomicInteger inFlight = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        store.beforeReserving = () -> {
            most.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
            held.run();
            inFlight.decrementAndGet();
        };

        List<Future<Long>> calls =
                Stream.generate(() -> rig.start(ids::nextLong)).limit(50).toList();
        // The first ten are served from what the tag holds.
        EngineRig.awaitWaits(ids, 40);
        rig.elapse(Duration.ofSeconds(1));

        release.run();
        long sum = 0;
        for (Future<Long> call : calls) {
            sum += call.get();
        }
        assertThat(sum).isEqualTo(50 * 51 / 2);
        assertThat(most).hasValue(1);
    }

    @ParameterizedTest
    @CsvSource({"PT5M,", "PT0S,", "PT5M, 6"})
    void aBatchCostsOneReservationEvenAboveTheCap(Duration time, Integer digits) {
        headroom = time;
        Issuer ids = open(EngineRig.plain(digits));
        store.reservations();

        long[] batch = ids.nextLongs(100_000);
        rig.settle();

        assertThat(batch).isSorted().startsWith(1).endsWith(100_000);
        assertThat(store.reservations()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"4, 1", "6, 99", "8, 5000"})
    void withoutAStepAnIdleNodeHoldsATenThousandthAndMoreAsItIssues(int digits, long idle) {
        step = null;
        headroom = Duration.ZERO;
        Issuer ids = open(EngineRig.plain(digits));
        assertThat(ids.status().buffered()).isEqualTo(idle);

        assertThat(takeSlowly(ids, 600))
                .isGreaterThanOrEqualTo(Math.max(idle - 1, 99))
                .isLessThanOrEqualTo(Math.max(idle, 900));
    }

    @Test
    void anHourOfUnknownOutcomesWithNoCallerCostsLittleAndACallerEndsIt() {
        step = null;
        store.afterReserving = () -> {
            throw new IllegalStateException("The reply was lost");
        };
        Issuer ids = open(EngineRig.plain(4));
        for (int second = 0; second < 3600; second++) {
            rig.elapseAndSettle(Duration.ofSeconds(1));
        }
        long lost = store.counter("");
        store.afterReserving = () -> {};
        rig.elapseAndSettle(Duration.ofSeconds(1));

        assertThat(lost).isBetween(7L, 40L);
        assertThat(ids.nextLong()).isEqualTo(lost + 1);
    }
}
