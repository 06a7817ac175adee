package dev.idstarter.internal.strategy.segment;

import dev.idstarter.harness.EngineRig;
import dev.idstarter.harness.MemorySegments;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.tag.Issuer;
import java.time.Duration;
import java.time.Instant;

/** One node with one segment tag on a store in memory. A test changes the settings and then opens the tag. */
class SegmentFixture {

    static final String TODAY = "@20180730";
    static final String TOMORROW = "@20180731";

    final EngineRig rig;
    final MemorySegments store = new MemorySegments();

    Integer step = 100;
    Duration headroom = Duration.ofMinutes(5);
    long maxBuffer = 10_000_000;
    boolean prefill = true;
    boolean perThread;
    Duration verifyInterval = Duration.ofSeconds(5);

    SegmentFixture() {
        this(new EngineRig());
    }

    SegmentFixture(EngineRig rig) {
        this.rig = rig;
    }

    final Issuer open(TagSettings tag) {
        return rig.open(store, verifyInterval, new SegmentStrategy(step, headroom, maxBuffer, prefill, perThread), tag);
    }

    final Issuer open() {
        return open(EngineRig.plain(null));
    }

    /** Takes IDs one at a time, each after the store has ended its work, and returns the most that was held. */
    final long takeSlowly(Issuer ids, int count) {
        long most = 0;
        for (int i = 0; i < count; i++) {
            ids.nextLong();
            rig.settle();
            most = Math.max(most, ids.status().buffered());
        }
        return most;
    }

    /** Takes IDs at a steady rate, and returns the most that was held. */
    final long takeSteadily(Issuer ids, int perSecond, int seconds) {
        long most = 0;
        for (int second = 0; second < seconds; second++) {
            for (int i = 0; i < perSecond; i++) {
                ids.nextLong();
            }
            rig.settle();
            rig.elapseAndSettle(Duration.ofSeconds(1));
            most = Math.max(most, ids.status().buffered());
        }
        return most;
    }

    final void elapseUntil(String instant) {
        rig.elapseAndSettle(Duration.between(rig.clock.instant(), Instant.parse(instant)));
    }
}
