package dev.idstarter.internal.strategy.sharded;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.harness.EngineRig;
import dev.idstarter.harness.MemoryShards;
import dev.idstarter.harness.Threads;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.engine.tag.TagStatus;
import dev.idstarter.internal.engine.tag.TagStatus.State;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A sharded-step tag of five rows on a store in memory. */
class ShardedEngineTest {

    private static final Duration VERIFY_INTERVAL = Duration.ofSeconds(5);

    private final EngineRig rig = new EngineRig();
    private final MemoryShards store = new MemoryShards();

    private Issuer open(TagSettings tag) {
        return rig.open(store, VERIFY_INTERVAL, new ShardedStrategy(5), tag);
    }

    @Test
    void callersThatArriveDuringATransactionShareTheNext() throws Exception {
        Issuer ids = open(EngineRig.plain(8));
        Runnable release = store.hold();

        List<Future<Long>> calls = times(64, () -> rig.start(ids::nextLong));
        EngineRig.awaitWaits(ids, 64);
        assertThat(calls).noneMatch(Future::isDone);
        release.run();

        List<Long> taken = new ArrayList<>();
        for (Future<Long> call : calls) {
            taken.add(call.get());
        }
        assertThat(taken).doesNotHaveDuplicates();
        assertThat(store.transactions()).hasSizeLessThanOrEqualTo(4);
    }

    @Test
    void aStoreThatRejectsEverySingleStatementStillServesEachCall() throws Exception {
        Issuer ids = open(EngineRig.plain(8));
        AtomicInteger rejected = new AtomicInteger();
        store.beforeSwapping = () -> {
            rejected.incrementAndGet();
            throw new IllegalStateException("The proxy has hung up");
        };

        List<Long> taken = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            Future<Long> call = rig.start(ids::nextLong);
            Threads.eventually(() -> {
                rig.elapse(Duration.ofMillis(50));
                assertThat(call).isDone();
            });
            taken.add(call.get());
        }

        assertThat(taken).doesNotHaveDuplicates();
        assertThat(rejected).hasValueBetween(1, 2);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5, 7, 1000})
    void aBatchTakesAtMostOneTransactionPerShard(int count) {
        Issuer ids = open(EngineRig.plain(8));

        assertThat(ids.nextLongs(count)).isSorted().startsWith(1).endsWith(count);
        assertThat(store.transactions()).hasSize(Math.min(5, count)).doesNotHaveDuplicates();
    }

    @Test
    void theBatchesOfALoneNodeNeedNoReading() {
        Issuer ids = open(EngineRig.plain(8));
        ids.nextLongs(10);
        store.readings.set(0);

        assertThat(ids.nextLongs(100))
                .containsExactly(LongStream.rangeClosed(11, 110).toArray());
        assertThat(store.readings).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2, 4})
    void aBatchGetsTheLowestNumbersThoughAnotherNodeHasMovedARowUnseen(int shard) {
        Issuer ids = open(EngineRig.plain(8));
        ids.nextLongs(10);
        store.set(shard, 1001 + shard);

        assertThat(ids.nextLongs(100))
                .containsExactly(LongStream.iterate(11, number -> number + 1)
                        .filter(number -> (number - 1) % 5 != shard)
                        .limit(100)
                        .toArray());
    }

    @Test
    void aBatchThatAnotherNodeHasLeftNoRoomForUsesNothingUp() {
        Issuer ids = open(EngineRig.plain(2));
        ids.nextLongs(10);
        for (int shard = 1; shard < 5; shard++) {
            store.set(shard, shard == 4 ? 95 : 96 + shard);
        }

        assertThatThrownBy(() -> ids.nextLongs(19)).isInstanceOf(SequenceExhaustedException.class);
        assertThat(ids.nextLongs(18)).startsWith(11).endsWith(96);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 60})
    void aBatchThatAnotherCallOfThisNodeLeavesNoRoomForUsesNothingUp(int other) {
        Issuer ids = open(EngineRig.plain(2));
        Runnable release = store.hold();
        Future<long[]> first = rig.start(() -> ids.nextLongs(other));
        EngineRig.awaitWaits(ids, 1);
        Future<long[]> second = rig.start(() -> ids.nextLongs(99));
        EngineRig.awaitWaits(ids, 2);

        release.run();
        rig.settle();

        assertThat(first).succeedsWithin(Duration.ZERO);
        assertThatThrownBy(second::get).hasCauseInstanceOf(SequenceExhaustedException.class);
        assertThat(ids.nextLongs(99 - other)).endsWith(99);
    }

    @Test
    void aRewindThatATransactionFindsStopsTheTagThoughTheStoreThenFails() {
        Issuer ids = open(EngineRig.plain(8));
        ids.nextLongs(20);
        store.set(0, 1);
        store.beforeRecord = () -> {
            store.set(0, 101);
            throw new IllegalStateException("gone");
        };

        Future<Long> call = rig.start(ids::nextLong);
        eventually(() -> assertThat(ids.status().failed().count()).isPositive());
        store.beforeRecord = () -> {};
        eventually(() -> {
            rig.elapse(Duration.ofMillis(200));
            assertThat(call).isDone();
        });
        rig.elapseAndSettle(VERIFY_INTERVAL);

        assertThatThrownBy(call::get).hasCauseInstanceOf(CounterRewoundException.class);
        assertThat(store.record("t").mark().number()).isGreaterThanOrEqualTo(20);
    }

    @Test
    void theFiguresFollowWhatWasIssued() {
        Issuer ids = open(EngineRig.daily(2));

        times(3, ids::nextLong);
        ids.nextLongs(30);
        rig.settle();

        TagStatus status = ids.status();
        assertThat(status.strategy()).isEqualTo("sharded-step");
        assertThat(status.state()).isEqualTo(State.ISSUING);
        assertThat(status.period()).isEqualTo("2018-07-30");
        assertThat(status.issued()).isEqualTo(33);
        assertThat(status.buffered()).isZero();
        assertThat(status.capacityUsed()).isCloseTo(1.0 / 3, within(1e-9));
        assertThat(status.waits()).isEqualTo(4);
        assertThat(status.succeeded().count()).isEqualTo(4);

        ids.nextLongs(66);
        assertThat(ids.status().state()).isEqualTo(State.EXHAUSTED);
        rig.elapseAndSettle(Duration.ofDays(1));
        assertThat(ids.status().state()).isEqualTo(State.ISSUING);
        assertThat(ids.status().capacityUsed()).isZero();
    }
}
