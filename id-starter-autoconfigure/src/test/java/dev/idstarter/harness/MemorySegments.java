package dev.idstarter.harness;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.strategy.segment.SegmentCounter;
import dev.idstarter.internal.strategy.segment.SegmentStore;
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

    /** Runs after a reservation has been made, and may throw. */
    public volatile Runnable afterReserving = () -> {};

    private final Map<String, SegmentCounter> counters = new HashMap<>();
    private final List<Long> sizes = new ArrayList<>();

    /** The counter's value; 0 if there is none. */
    public synchronized long counter(String suffix) {
        return counters.getOrDefault(suffix, new SegmentCounter(0, null)).value();
    }

    public synchronized void set(String suffix, long value) {
        counters.put(suffix, new SegmentCounter(value, null));
    }

    /** The size of each reservation since this was last asked. */
    public synchronized List<Long> reservations() {
        List<Long> since = List.copyOf(sizes);
        sizes.clear();
        return since;
    }

    @Override
    public synchronized Map<String, Supplier<Reading<Map<CounterKey, SegmentCounter>>>> read(
            List<Probe> probes, boolean onPrimary) {
        Map<CounterKey, SegmentCounter> found = new HashMap<>();
        for (CounterKey key : probes.get(0).keys()) {
            if (counters.containsKey(key.suffix())) {
                found.put(key, counters.get(key.suffix()));
            }
        }
        var reading = new Reading<>(record, found);
        return Map.of("t", () -> reading);
    }

    @Override
    public OptionalLong advance(CounterKey key, long generation, long atLeast, long atMost, long n) {
        String suffix = key.suffix();
        long last;
        beforeReserving.run();
        synchronized (this) {
            SegmentCounter counter = counters.get(suffix);
            if (deaf
                    || !admits(generation)
                    || counter == null
                    || counter.value() < atLeast
                    || counter.value() > atMost) {
                return OptionalLong.empty();
            }
            set(suffix, counter.value() + n);
            sizes.add(n);
            last = counter.value() + n;
        }
        afterReserving.run();
        return OptionalLong.of(last);
    }

    @Override
    public synchronized boolean create(
            TagRecord expected, TagRecord next, CounterKey key, SegmentCounter counter, String description) {
        boolean replaced = replace(expected, next);
        if (replaced) {
            counters.putIfAbsent(key.suffix(), counter);
        }
        return replaced;
    }

    @Override
    public synchronized void raise(CounterKey key, long value) {
        counters.computeIfPresent(
                key.suffix(), (suffix, old) -> new SegmentCounter(Math.max(old.value(), value), old.step()));
    }

    @Override
    public synchronized Map<String, Long> inspect(TagSettings settings, CounterKey current) {
        Map<String, Long> values = new HashMap<>();
        counters.forEach((suffix, counter) -> values.put(suffix, counter.value()));
        return values;
    }

    @Override
    public String resumeSteps(CounterKey key) {
        return "raise " + key.name();
    }
}
