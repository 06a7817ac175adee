package dev.idstarter.internal.strategy.segment;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.store.CounterStore;
import java.util.Map;

/**
 * A store that is another node's segment tag. That node opens the periods and keeps the record. A reading shows a stop
 * as a mark, also one for a counter that only this client has seen higher.
 */
public interface LeaseStore extends CounterStore<Map<CounterKey, SegmentCounter>> {

    /** Leases up to {@code count} numbers. A range lies above all that this node had seen of the counter before the call. */
    LeaseReply lease(CounterKey key, long count);

    /** The other node confirms a stop or a resume on its primary before it answers. */
    @Override
    default boolean mayLag() {
        return false;
    }
}
