package dev.idstarter.internal.strategy.snowflake;

import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.harness.EngineRig;
import dev.idstarter.harness.MemoryWorkers;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.Verifiers;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Nodes with clocks of their own on one store in memory. */
class SnowflakeTest {

    private static final Instant EPOCH = Instant.parse("2010-11-04T01:42:54.657Z");
    private static final Duration HEADROOM = Duration.ofMinutes(5);

    private final MemoryWorkers store = new MemoryWorkers();
    private SnowflakeStrategy strategy = new SnowflakeStrategy(EPOCH, 10, 12, null, HEADROOM);

    SnowflakeTest() {
        store.now = Instant.parse("2026-03-01T12:00:00Z");
    }

    /** It does nothing in the background unless its time passes, and so is frozen or has crashed. */
    private final class Member {
        final EngineRig rig = new EngineRig();
        final Guard<?> guard;
        final Issuer ids;

        Member() {
            rig.clock.set(store.now);
            rig.executor.clock().storeSays(store.now.toEpochMilli());
            guard = rig.enter(store, strategy, EngineRig.plain(null));
            new Verifiers(Duration.ZERO).start(guard);
            rig.settle();
            ids = guard.issuer();
        }

        void live(Duration time) {
            store.now = store.now.plus(time);
            rig.executor.clock().storeSays(store.now.toEpochMilli());
            rig.elapseAndSettle(time);
        }

        Instant timeOf(long id) {
            return ids.parse(Long.toString(id)).instant().orElseThrow();
        }
    }

    private void workers(String range) {
        strategy = new SnowflakeStrategy(EPOCH, 10, 12, range, HEADROOM);
    }

    private static long worker(long id) {
        return id >> 12 & 1023;
    }

    @Test
    void whenTheClockGoesBackIdsRiseAndTicksAreUsedNoFasterThanRealTime() {
        strategy = new SnowflakeStrategy(EPOCH, 10, 3, null, HEADROOM);
        Member node = new Member();
        long began = System.nanoTime();
        long first = node.ids.nextLong();
        node.rig.clock.advance(Duration.ofHours(-1));

        List<Long> later = times(800, node.ids::nextLong);

        assertThat(later).isSorted().doesNotHaveDuplicates().allMatch(id -> id > first);
        assertThat(node.timeOf(first)).isEqualTo(store.now);
        assertThat(Duration.between(store.now, node.timeOf(later.get(799))))
                .isBetween(Duration.ofMillis(100), Duration.ofNanos(System.nanoTime() - began));
        assertThat(node.ids.status().issued()).isEqualTo(801);
    }

    @Test
    void aClockThatRunsAheadMeetsTheSkew() {
        Member node = new Member();
        node.rig.clock.advance(Duration.ofDays(400));

        assertThat(node.timeOf(node.ids.nextLong()))
                .isBetween(store.now.plus(Duration.ofMinutes(5)), store.now.plus(Duration.ofMinutes(6)));
    }

    @Test
    void atALowRateEveryShardGetsIdsAndAtAHighRateTicksAreFull() {
        Member node = new Member();
        int[] shards = new int[16];
        for (int i = 0; i < 8000; i++) {
            node.rig.clock.advance(Duration.ofMillis(1));
            shards[(int) (node.ids.nextLong() % 16)]++;
        }
        long[] burst = node.ids.nextLongs(20_000);

        assertThat(Arrays.stream(shards)).allMatch(count -> count > 300 && count < 700);
        assertThat(Arrays.stream(burst)
                        .filter(id -> id >> 22 == (burst[0] >> 22) + 2)
                        .count())
                .isEqualTo(4096);
    }

    @Test
    void aFrozenNodeThatWakesBesideItsSuccessorRepeatsNothing() {
        Member frozen = new Member();
        int first = store.rows().get(0).worker();
        long reserved = store.row(first).until();
        store.now = store.now.plus(HEADROOM).plusSeconds(10);
        Member successor = new Member();
        long theirs = successor.ids.nextLong();

        frozen.rig.clock.set(Instant.ofEpochMilli(reserved));
        long[] own = frozen.ids.nextLongs(10_000);

        assertThat(worker(theirs)).isEqualTo(first);
        assertThat(own).isSorted().doesNotHaveDuplicates();
        assertThat(Arrays.stream(own).filter(id -> worker(id) == first))
                .isNotEmpty()
                .allMatch(id -> frozen.timeOf(id).toEpochMilli() == reserved && id < theirs);
        assertThat(worker(own[9_999])).isNotEqualTo(first);
    }

    @Test
    void anOutageIsRiddenOutForTheHeadroomAndNoLonger() throws Exception {
        Member node = new Member();
        store.beforeReserving = () -> {
            throw new IllegalStateException("down");
        };
        node.live(Duration.ofMinutes(4));
        assertThat(node.timeOf(node.ids.nextLong())).isEqualTo(store.now);
        assertThat(node.ids.status().state()).isEqualTo(State.ON_BUFFER);

        node.live(Duration.ofMinutes(2));
        long waits = node.ids.status().waits();
        Future<Long> call = node.rig.start(node.ids::nextLong);
        EngineRig.awaitWaits(node.ids, waits + 1);
        assertThat(call.isDone()).isFalse();
        assertThat(node.ids.status().state()).isEqualTo(State.UNAVAILABLE);

        store.beforeReserving = () -> {};
        node.live(Duration.ofSeconds(1));
        assertThat(node.timeOf(call.get())).isEqualTo(store.now);
    }

    @Test
    void lostRepliesUseUpNoNumbers() {
        store.afterWriting = () -> {
            throw new IllegalStateException("no reply");
        };
        Member node = new Member();
        for (int i = 0; i < 50; i++) {
            node.live(Duration.ofMillis(600));
        }
        assertThat(store.rows()).hasSizeLessThanOrEqualTo(3);

        Runnable losing = store.afterWriting;
        store.afterWriting = () -> {};
        node.live(Duration.ofSeconds(1));
        long before = node.ids.nextLong();
        store.afterWriting = losing;
        node.live(Duration.ofMinutes(1));
        store.afterWriting = () -> {};
        node.live(Duration.ofMinutes(7));

        assertThat(worker(node.ids.nextLong())).isEqualTo(worker(before));
    }

    @Test
    void aCrashLoopNeitherUsesUpTheNumbersNorPushesTimeAhead() {
        workers("0-7");
        for (int i = 0; i < 110; i++) {
            Member node = new Member();
            assertThat(node.timeOf(node.ids.nextLong())).isEqualTo(store.now);
            node.live(Duration.ofSeconds(3));
        }
        assertThat(store.rows()).hasSizeLessThan(8);
    }

    @Test
    void aNodeAmongScarceNumbersEarnsItsHeadroomWithAge() {
        workers("7");
        Member node = new Member();
        assertThat(store.row(7).until() - store.now.toEpochMilli()).isBetween(5_000L, 15_000L);

        node.live(HEADROOM.plusSeconds(1));

        assertThat(store.row(7).until() - store.now.toEpochMilli()).isGreaterThanOrEqualTo(HEADROOM.toMillis());
    }

    @Test
    void cleanRestartsKeepOneNumberAndTheClocksTime() {
        for (int i = 0; i < 50; i++) {
            Member node = new Member();
            long id = node.ids.nextLong();
            assertThat(store.rows()).hasSize(1);
            assertThat(node.timeOf(id)).isEqualTo(store.now);
            node.ids.retire().run();
            store.now = store.now.plusMillis(1);
        }
    }

    @Test
    void aRestoredCopyClaimsAnewAndLeavesTheOldReservationToItsOtherCopies() {
        Member node = new Member();
        long before = node.ids.nextLong();
        WorkerRow held = store.rows().get(0);

        node.guard.tag().gate().renew();
        long after = node.ids.nextLong();

        assertThat(worker(after)).isNotEqualTo(held.worker());
        assertThat(after).isGreaterThan(before);
        assertThat(store.row(held.worker())).isEqualTo(held);
    }

    @Test
    void withOneNumberARestoredCopyGoesOnAboveTheOldReservation() {
        workers("7");
        Member node = new Member();
        long reserved = store.row(7).until();

        node.guard.tag().gate().renew();

        assertThat(node.timeOf(node.ids.nextLong()).toEpochMilli()).isEqualTo(reserved + 1);
    }

    @Test
    void refusedCallsNeverCountOnIntoAnId() {
        Member node = new Member();
        node.ids.nextLong();
        node.ids.retire().run();

        for (int i = 0; i < 200; i++) {
            assertThatThrownBy(() -> node.ids.nextLongs(60_000)).hasMessageContaining("is closed");
        }
    }

    @Test
    void theLastTickOfTheLayoutGivesPositiveIdsAndThenNone() {
        strategy = new SnowflakeStrategy(store.now.minusMillis((1L << 41) - 1), 10, 12, "1023", HEADROOM);
        store.now = store.now.minusMillis(1);
        Member node = new Member();
        node.rig.clock.advance(Duration.ofMillis(1));

        assertThat(node.ids.nextLong()).isGreaterThan(Long.MAX_VALUE - 4096);
        assertThatThrownBy(() -> node.ids.nextLongs(4096))
                .isInstanceOf(SequenceExhaustedException.class)
                .hasMessageContaining("end at 2026-03-01T12:00:00Z");
        assertThat(node.ids.status().state()).isEqualTo(State.EXHAUSTED);
    }

    @Test
    void deploymentsOnSeparateStoresTakeWorkerNumbersAtRandom() {
        List<Long> workers = times(
                20,
                () -> worker(new EngineRig()
                        .open(
                                new MemoryWorkers(),
                                Duration.ZERO,
                                new SnowflakeStrategy(
                                        Instant.EPOCH.plus(Duration.ofDays(14_000)), 10, 12, null, HEADROOM),
                                EngineRig.plain(null))
                        .nextLong()));

        assertThat(workers.stream().distinct()).hasSizeGreaterThan(10);
    }

    @Test
    void aJumpOfTheStoresClockReservesNothing() {
        workers("0-3");
        Member node = new Member();
        Instant right = store.now;

        node.rig.executor.clock().storeSays(right.plus(Duration.ofDays(30)).toEpochMilli());
        node.rig.elapseAndSettle(Duration.ofSeconds(7));

        assertThat(store.rows())
                .isNotEmpty()
                .allMatch(row ->
                        row.until() < right.plus(HEADROOM).plusSeconds(10).toEpochMilli());
        for (int later = 0; later < 3; later++) {
            Member member = new Member();
            assertThat(member.timeOf(member.ids.nextLong())).isBefore(right.plusSeconds(10));
        }
    }
}
