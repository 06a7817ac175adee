package dev.idstarter.internal.strategy.segment;

import dev.idstarter.internal.engine.guard.Counters;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.Capacity;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reserves one tag's ranges. It looks at the record only when the store declines. */
record RangeReserver(SegmentCounters counters, Guard<Map<CounterKey, SegmentCounter>> guard) implements RangeSource {

    @Override
    public Reply reserve(Ask ask) {
        LocalDate period = ask.period();
        Capacity capacity = guard.tag().capacity();
        for (int tries = 0; tries < TagRecord.MOST_TRIES; tries++) {
            guard.requireInPlace();
            TagRecord known = guard.known();
            if (period.isBefore(known.since())) {
                return new Passed(known.since());
            }
            Counters.Baseline<Map<CounterKey, SegmentCounter>> before = counters.baseline(known, List.of(period));
            long highest = capacity.highest();
            if (!known.isNew(period) && ask.count() <= highest) {
                OptionalLong last = counters.store()
                        .advance(
                                counters.key(period),
                                known.generation(),
                                counters.seen.in(period),
                                highest - ask.count(),
                                ask.count());
                if (last.isPresent()) {
                    return ask.endingAt(last.getAsLong(), highest);
                }
            }
            Reply reply = explain(ask, guard.verify(ask.permit(), before, tries > 1));
            if (reply != null) {
                return reply;
            }
        }
        throw TagRecord.declined(guard.tag().name());
    }

    /** Finds out why the counter did not advance; null if it is worth trying again. */
    private @Nullable Reply explain(Ask ask, @Nullable Reading<Map<CounterKey, SegmentCounter>> reading) {
        LocalDate period = ask.period();
        TagRecord record = reading == null ? null : reading.record();
        if (reading == null || record == null) {
            guard.requireInPlace();
            return new Outdated();
        }
        if (record.isNew(period)) {
            counters.create(record, record.withPeriod(period), period, 0);
            return null;
        }
        SegmentCounter counter = reading.counters().get(counters.key(period));
        if (counter == null) {
            return new Passed(Objects.requireNonNull(record.newest()));
        }
        Capacity capacity = guard.tag().capacity();
        if (capacity.isLimitedByColumn()) {
            capacity.update(counters.store().ceiling(counter.value() > capacity.highest() - ask.count()));
        }
        return counter.value() > capacity.highest() - ask.count() ? new TooFew(counter.value()) : null;
    }
}
