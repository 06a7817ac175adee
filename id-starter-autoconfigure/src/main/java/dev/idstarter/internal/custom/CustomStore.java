package dev.idstarter.internal.custom;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.SegmentSource;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.Probe;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.store.Risk;
import dev.idstarter.internal.engine.store.StoreDriver;
import dev.idstarter.internal.strategy.segment.LeaseReply;
import dev.idstarter.internal.strategy.segment.LeaseStore;
import dev.idstarter.internal.strategy.segment.SegmentCounter;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The application's own {@link SegmentSource} as a store. A source has no records and can't be read, so a rewind shows
 * only in a range that is too low. It stops the node that sees it, until that node restarts.
 */
public record CustomStore(SegmentSource source) implements StoreDriver, LeaseStore {

    @Override
    public LeaseReply lease(CounterKey key, long count) {
        long last = source.reserve(key.name(), count);
        if (last < count) {
            throw new IllegalStateException("The SegmentSource returned " + last + " after adding " + count + " to "
                    + quote(key.name()) + ". It must return the counter's new value.");
        }
        return new LeaseReply(LeaseReply.Status.LEASED, 0, key.period(), last - count + 1, last, "");
    }

    @Override
    public Map<String, Supplier<Reading<Map<CounterKey, SegmentCounter>>>> read(List<Probe> probes, boolean onPrimary) {
        return probes.stream().collect(Collectors.toMap(Probe::tag, probe -> () -> new Reading<>(null, Map.of())));
    }

    @Override
    public String resumeSteps(CounterKey key, String findN) {
        return findN + " Raise " + quote(key.name()) + " to N in the SegmentSource, then restart the application.";
    }

    @Override
    public @Nullable RecordStore records() {
        return null;
    }

    @Override
    public List<TagRecord> knownTags(Set<String> named) {
        return List.of();
    }

    @Override
    public List<Risk> connect() {
        return List.of();
    }

    @Override
    public OptionalLong time() {
        return OptionalLong.empty();
    }
}
