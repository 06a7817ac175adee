package dev.idstarter.internal.strategy.segment;

import dev.idstarter.internal.engine.guard.Attempt;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.Step;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.strategy.segment.RangeSource.Ask;
import dev.idstarter.internal.strategy.segment.RangeSource.Reply;
import dev.idstarter.internal.strategy.segment.RangeSource.Reserved;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;

/** Reserves one tag's ranges from its own counters. It looks at the record only when the store declines. */
record RangeReserver(SegmentCounters counters, Guard<Map<CounterKey, SegmentCounter>> guard) implements RangeSource {

    @Override
    public Reply reserve(Ask ask) {
        RangeStep step = terms -> attempt(guard.tag().key(ask.period()), ask.count(), terms);
        return step.run(guard, ask);
    }

    private Attempt<Reply> attempt(CounterKey key, long count, Step.Terms<Map<CounterKey, SegmentCounter>> terms) {
        TagRecord record = terms.record();
        if (record.isNew(key.period())) {
            return new Attempt.Missing<>(checked -> {
                if (checked.isNew(key.period())) {
                    counters.create(checked, checked.withPeriod(key.period()), key.period(), 0);
                }
            });
        }
        long atMost = terms.highest() - count;
        Map<CounterKey, SegmentCounter> checked = terms.checked();
        SegmentCounter counter = checked == null ? null : checked.get(key);
        if (checked != null && counter == null) {
            return new Attempt.Passed<>(Objects.requireNonNull(record.newest()));
        }
        if (counter != null && counter.value() > atMost) {
            return new Attempt.Full<>(counter.value());
        }
        OptionalLong last = atMost < 0
                ? OptionalLong.empty()
                : counters.store().advance(key, record.generation(), counters.seen.highest(key), atMost, count);
        return last.isEmpty()
                ? new Attempt.Declined<>()
                : new Attempt.Done<>(new Reserved(Math.max(1, last.getAsLong() - count + 1), last.getAsLong()));
    }
}
