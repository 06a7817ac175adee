package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.tag.Gate.Permit;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.strategy.series.SeriesStore.CounterChange;
import java.time.LocalDate;
import java.util.Map;

/**
 * Changes the counters of a series that is not gapless. Runs on store threads.
 *
 * <p>Invariant: numbers are computed from the row as it stands under its lock, and leave only after the commit. The row must
 * be no lower than this node had seen before it asked, and is created only if this node remembers none.
 */
record SeriesReserver(
        TagContext tag, SeriesCounters counters, Guard<Map<CounterKey, Long>> guard, RecordStore records) {

    /** Commits as many numbers as there is room for, from {@code least} to {@code most}. */
    CounterChange reserve(CounterKey key, int least, int most) {
        long highest = tag.capacity().highest();
        for (int tries = 0; tries < TagRecord.MOST_TRIES; tries++) {
            Permit permit = tag.gate().permit().requireOpen();
            guard.requireInPlace();
            long seen = counters.seen.highest(key);
            CounterChange change = counters.store()
                    .change(
                            key,
                            guard.known().generation(),
                            last -> last < seen || highest - last < least
                                    ? last
                                    : last + Math.min(most, highest - last))
                    .orElse(null);
            if (change == null) {
                guard.verify(true);
            } else if (change.before() < seen) {
                stop(permit, key, change.before());
            } else if (change.before() == SeriesStore.NONE) {
                requireMayBegin(key);
                counters.store().raise(key, counters.unused);
            } else if (change.after() == change.before()) {
                throw SeriesIssuer.exhausted(tag, key, least, change.before());
            } else {
                counters.seen.saw(key, change.after());
                if (tag.gate().isCurrent(permit)) {
                    return change;
                }
            }
        }
        throw TagRecord.declined(tag.name());
    }

    /** From now on the checks watch this counter. A store that can't tell the record must not undo the finding. */
    private void stop(Permit permit, CounterKey key, long found) {
        counters.seen.saw(key, found);
        TagRecord record = guard.known();
        try {
            record = records.record(tag.name());
        } finally {
            guard.stopFor(permit, record, counters.loss(key, found));
        }
    }

    /** A move carries over only the latest periods, and a document may be dated before them. */
    private void requireMayBegin(CounterKey key) {
        String since = guard.known().notes().get(TagRecord.SINCE);
        if (since != null && key.period().isBefore(LocalDate.parse(since))) {
            throw new IdGenerationException("Tag " + quote(tag.name()) + " continues another tag, whose last number"
                    + key.inWords() + " it does not know. Call continueAfter for that date first, with the highest"
                    + " number in your own data, or 0.");
        }
    }

    long last(CounterKey key) {
        long last = Math.max(counters.seen.highest(key), counters.store().last(key));
        if (last != SeriesStore.NONE) {
            return last;
        }
        requireMayBegin(key);
        return counters.unused;
    }

    void raise(CounterKey key, long number) {
        long floor = Math.max(counters.unused, number);
        counters.store().raise(key, floor);
        counters.seen.saw(key, floor);
        if (counters.canBeRaised()) {
            // A tag that has moved meanwhile has not taken this number along.
            guard.verify(true);
            guard.requireInPlace();
        }
    }
}
