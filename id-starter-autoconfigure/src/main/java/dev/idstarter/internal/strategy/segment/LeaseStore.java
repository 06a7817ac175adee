package dev.idstarter.internal.strategy.segment;

import dev.idstarter.internal.engine.guard.Recovery;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.store.Ceiling;
import dev.idstarter.internal.engine.store.CounterStore;
import java.util.Map;

/**
 * A store in which another party keeps the counters and opens the periods. If that party can stop a tag, a reading has a
 * record that shows the stop as a mark.
 */
public interface LeaseStore extends CounterStore<Map<CounterKey, SegmentCounter>> {

    /** Leases up to {@code count} numbers. */
    LeaseReply lease(CounterKey key, long count);

    /** As {@link Recovery#resumeSteps}. */
    String resumeSteps(CounterKey key, String findN);

    /** The other party confirms a stop or a resume on its primary before it answers. */
    @Override
    default boolean mayLag() {
        return false;
    }

    /** The other party answers for its own column. */
    @Override
    default Ceiling ceiling(boolean askAgain) {
        return Ceiling.NONE;
    }
}
