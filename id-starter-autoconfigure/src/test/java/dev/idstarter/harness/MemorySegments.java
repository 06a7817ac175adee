package dev.idstarter.harness;

import dev.idstarter.internal.engine.TagRecord;
import dev.idstarter.internal.engine.TagSettings;
import dev.idstarter.internal.segment.SegmentStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** The counters of one segment tag in memory, by suffix. */
public final class MemorySegments extends MemoryRecords implements SegmentStore {

    /** Whether reservations change nothing, though the store shows no reason for that. */
    public volatile boolean deaf;

    private final Map<String, Counter> counters = new HashMap<>();
    private final List<Long> sizes = new ArrayList<>();

    /** The counter's value; 0 if there is none. */
    public synchronized long counter(String suffix) {
        return counters.getOrDefault(suffix, new Counter(0, null)).value();
    }

    public synchronized void set(String suffix, long value) {
        counters.put(suffix, new Counter(value, null));
    }

    /** The size of each reservation since this was last asked. */
    public synchronized List<Long> reservations() {
        List<Long> since = List.copyOf(sizes);
        sizes.clear();
        return since;
    }

    @Override
    public synchronized Map<String, Supplier<Reading>> read(List<Probe> probes) {
        Reading reading = new Reading(record, new HashMap<>(counters));
        return Map.of("t", () -> reading);
    }

    @Override
    public OptionalLong advance(String tag, String suffix, long stops, long atLeast, long atMost, long n) {
        beforeReserving.run();
        synchronized (this) {
            Counter counter = counters.get(suffix);
            if (deaf || !admits(stops) || counter == null || counter.value() < atLeast || counter.value() > atMost) {
                return OptionalLong.empty();
            }
            set(suffix, counter.value() + n);
            sizes.add(n);
            return OptionalLong.of(counter.value() + n);
        }
    }

    @Override
    public synchronized boolean create(
            TagRecord expected, TagRecord next, String suffix, Counter counter, String description) {
        boolean replaced = replace(expected, next);
        if (replaced) {
            counters.putIfAbsent(suffix, counter);
        }
        return replaced;
    }

    @Override
    public synchronized void raise(String tag, String suffix, long value) {
        counters.computeIfPresent(suffix, (key, old) -> new Counter(Math.max(old.value(), value), old.step()));
    }

    @Override
    public synchronized Map<String, Long> inspect(TagSettings settings) {
        Map<String, Long> values = new HashMap<>();
        counters.forEach((suffix, counter) -> values.put(suffix, counter.value()));
        return values;
    }
}
