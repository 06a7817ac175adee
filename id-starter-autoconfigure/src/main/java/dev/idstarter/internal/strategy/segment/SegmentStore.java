package dev.idstarter.internal.strategy.segment;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.CounterStore;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The atomic, durable steps that segments need of a store. A reading has those of the asked counters that exist. */
public interface SegmentStore extends CounterStore<Map<CounterKey, SegmentCounter>> {

    /**
     * Adds {@code n} to a counter, provided that it stands between {@code seen} and {@code atMost} and that the tag's
     * record has no mark and this generation. The result must follow from the write itself, never from a read.
     *
     * @param seen where this node last saw the counter, which is where it is likely to be; -1 if it never has
     * @return the new value, committed; empty if nothing was changed
     */
    OptionalLong advance(CounterKey key, long generation, long seen, long atMost, long n);

    /** As {@link RecordStore#replace}, and in the same atomic step creates the counter unless it exists. */
    boolean create(
            @Nullable TagRecord expected,
            TagRecord next,
            CounterKey key,
            SegmentCounter counter,
            @Nullable String description);

    /** Sets an existing counter to {@code value} if it is lower. */
    void raise(CounterKey key, long value);

    /**
     * Looks at what the store holds under the name of a tag that has no record, and throws if the tag can't be adopted.
     *
     * @return the values of its counters by suffix, as far as the store can list them
     */
    Map<String, Long> inspect(TagSettings settings, CounterKey current);

    /** The name of the table that holds the counters, if that can be set apart from the records' place. */
    default @Nullable String table() {
        return null;
    }

    /** The commands that raise a stopped tag's counter to N and clear its mark. Does no I/O. */
    String resumeSteps(CounterKey key);
}
