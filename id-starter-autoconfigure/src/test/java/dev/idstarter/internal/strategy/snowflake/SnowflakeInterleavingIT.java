package dev.idstarter.internal.strategy.snowflake;

import static dev.idstarter.harness.Race.require;

import dev.idstarter.harness.EngineRig;
import dev.idstarter.harness.Interleavings;
import dev.idstarter.harness.MemoryWorkers;
import dev.idstarter.harness.Race;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.Verifiers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Ticks of two IDs, and a lease that is in its last tick. */
class SnowflakeInterleavingIT {

    private static final SnowflakeStrategy STRATEGY =
            new SnowflakeStrategy(Instant.EPOCH, 1, 1, null, Duration.ofMillis(100));

    private static final class Member {
        final Race race = new Race();
        final MemoryWorkers store = new MemoryWorkers();
        final long began = race.clock.millis();
        final long[] got = new long[2];
        final Guard<?> guard;
        volatile long latest;
        long first;

        Member() {
            race.executor.clock().storeSays(began);
            // Without a free row the first number would be random, and the checker needs each run to begin alike.
            store.put(store.row(0));
            guard = race.enter(store, STRATEGY, EngineRig.plain(null));
            new Verifiers(Duration.ZERO).start(guard);
            race.settle();
        }

        /** Takes one ID, that many ticks before the lease ends. */
        Race begin(int ticksLeft) {
            return race.before(() -> {
                        race.executor.clock().storeSays(began);
                        race.clock.set(Instant.ofEpochMilli(store.rows().get(0).until() - ticksLeft));
                        first = guard.issuer().nextLong();
                        latest = first;
                    })
                    .after(() -> {
                        require(got[0] != got[1] && got[0] > first && got[1] > first, "each caller has a new ID");
                        require(guard.issuer().status().issued() == 3, "every ID is counted");
                    });
        }

        void tick() {
            race.clock.advance(Duration.ofMillis(1));
        }

        void call(int caller) {
            long before = latest;
            long id = guard.issuer().nextLong();
            require(id > before, "an ID is above all that were issued before its call");
            require(id >> 2 <= store.row((int) (id >> 1 & 1)).until(), "a tick is committed before it is used");
            got[caller] = id;
            latest = id;
        }
    }

    @Test
    void aTickEndsByItsSequenceOrByTheClock() {
        Interleavings.explore(60, () -> {
            Member node = new Member();
            return List.of(node.begin(50)
                    .caller(() -> node.call(0))
                    .caller(() -> node.call(1))
                    .caller(node::tick));
        });
    }

    @Test
    void callersBeyondTheLeaseWaitForItsExtension() {
        Interleavings.explore(30, () -> {
            Member node = new Member();
            return List.of(node.begin(0)
                    .caller(() -> node.call(0))
                    .caller(() -> {
                        node.tick();
                        node.call(1);
                    })
                    .storeThread());
        });
    }

    @Test
    void idsRiseAcrossAChangeOfWorker() {
        Interleavings.explore(20, () -> {
            Member node = new Member();
            return List.of(node.begin(50)
                    .caller(() -> node.call(0))
                    .caller(() -> {
                        node.guard.tag().gate().renew();
                        node.tick();
                        node.call(1);
                        require(
                                (node.got[1] >> 1 & 1) != (node.first >> 1 & 1),
                                "a number that was given up is not used again");
                    })
                    .storeThread());
        });
    }
}
