package dev.idstarter.internal.segment;

import dev.idstarter.internal.engine.RecordStore;
import dev.idstarter.internal.engine.TagRecord;
import dev.idstarter.internal.engine.TagSettings;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The atomic, durable steps that segments need of a store. A counter is named by its tag and its period's suffix, and its
 * value is the highest number reserved.
 */
public interface SegmentStore extends RecordStore {

    record Probe(String tag, List<String> suffixes) {}

    record Counter(long value, @Nullable Integer step) {}

    /**
     * What is stored of a tag.
     *
     * @param counters by suffix, those that exist
     */
    record Reading(@Nullable TagRecord record, Map<String, Counter> counters) {}

    /**
     * Reads each tag's record and, no earlier, its counters. A reading throws when it is opened if what is stored is
     * refused, so that one bad tag doesn't fail the others.
     */
    Map<String, Supplier<Reading>> read(List<Probe> probes);

    /**
     * Adds {@code n} to a counter, provided that it stands between {@code atLeast} and {@code atMost} and that the tag's
     * record has no mark and this count of stops.
     *
     * @return the new value, committed; empty if nothing was changed
     */
    OptionalLong advance(String tag, String suffix, long stops, long atLeast, long atMost, long n);

    /** As {@link #replace}, and in the same atomic step creates the counter unless it exists. */
    boolean create(
            @Nullable TagRecord expected, TagRecord next, String suffix, Counter counter, @Nullable String description);

    /** Sets an existing counter to {@code value} if it is lower. */
    void raise(String tag, String suffix, long value);

    /**
     * Looks at what the store holds under the name of a tag that has no record, and throws if the tag can't be adopted.
     *
     * @return the values of its counters by suffix, as far as the store can list them
     */
    Map<String, Long> inspect(TagSettings settings);
}
