package dev.idstarter.internal.custom;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import dev.idstarter.SegmentSource;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.store.StoreDriver;
import dev.idstarter.internal.strategy.segment.SegmentCounter;
import dev.idstarter.internal.strategy.segment.SegmentStore;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The application's own {@link SegmentSource} as a store. A source has no records and can't be read, so both are what this
 * process remembers: a rewind stops the node that sees it, until that node restarts.
 */
public final class CustomStore implements StoreDriver, RecordStore, SegmentStore {

    private final SegmentSource source;
    private final Map<String, TagRecord> records = new HashMap<>();
    private final Map<CounterKey, Long> values = new HashMap<>();
    private final Map<CounterKey, Long> setBack = new HashMap<>();

    public CustomStore(SegmentSource source) {
        this.source = source;
    }

    @Override
    public OptionalLong advance(CounterKey key, long generation, long seen, long atMost, long n) {
        long last = source.reserve(key.name(), n);
        if (last < n) {
            throw new IllegalStateException("The SegmentSource returned " + last + " after adding " + n + " to "
                    + quote(key.name()) + ". It must return the counter's new value.");
        }
        synchronized (this) {
            if (last - n < seen) {
                setBack.put(key, last - n);
                return OptionalLong.empty();
            }
            values.merge(key, last, Math::max);
            return OptionalLong.of(last);
        }
    }

    @Override
    public synchronized Map<String, Supplier<Reading<Map<CounterKey, SegmentCounter>>>> read(
            List<Probe> probes, boolean onPrimary) {
        Map<String, Supplier<Reading<Map<CounterKey, SegmentCounter>>>> readings = new HashMap<>();
        for (Probe probe : probes) {
            Map<CounterKey, SegmentCounter> counters = new HashMap<>();
            probe.keys()
                    .forEach(key -> counters.put(
                            key, new SegmentCounter(setBack.getOrDefault(key, values.getOrDefault(key, 0L)), null)));
            Reading<Map<CounterKey, SegmentCounter>> reading = new Reading<>(records.get(probe.tag()), counters);
            readings.put(probe.tag(), () -> reading);
        }
        return readings;
    }

    @Override
    public synchronized boolean create(
            @Nullable TagRecord expected,
            TagRecord next,
            CounterKey key,
            SegmentCounter counter,
            @Nullable String description) {
        LocalDate over = expected == null ? null : expected.previous();
        if (over != null) {
            values.remove(new CounterKey(key.tag(), key.reset(), key.reset().periodOf(over.minusDays(1))));
        }
        return replace(expected, next);
    }

    @Override
    public void raise(CounterKey key, long value) {
        throw new IdGenerationException("Tag " + quote(key.tag()) + " has store custom. " + resumeSteps(key));
    }

    /** The source answers for its own counters, so each is taken to exist. */
    @Override
    public Map<String, Long> inspect(TagSettings settings, CounterKey current) {
        return Map.of(current.suffix(), 0L);
    }

    @Override
    public String resumeSteps(CounterKey key) {
        return "Raise " + quote(key.name()) + " to N in the SegmentSource, then restart the application.";
    }

    @Override
    public synchronized @Nullable TagRecord record(String tag) {
        return records.get(tag);
    }

    @Override
    public synchronized boolean replace(@Nullable TagRecord expected, TagRecord next) {
        boolean unchanged = Objects.equals(expected, records.get(next.tag()));
        if (unchanged) {
            records.put(next.tag(), next);
        }
        return unchanged;
    }

    @Override
    public List<TagRecord> prefixed() {
        return List.of();
    }

    @Override
    public boolean isShared() {
        return false;
    }

    @Override
    public List<String> connect() {
        return List.of();
    }

    @Override
    public OptionalLong time() {
        return OptionalLong.empty();
    }

    @Override
    public RecordStore records() {
        return this;
    }
}
