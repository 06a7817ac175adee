package dev.idstarter.internal.strategy.segment;

import dev.idstarter.internal.engine.guard.Watch;
import dev.idstarter.internal.engine.guard.Watch.Baseline;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.SeenCounters;
import dev.idstarter.internal.engine.tag.TagContext;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a segment tag's counters with what its buffer has seen of them.
 *
 * @param lossOf finds what is wrong with one counter
 */
record SegmentWatch(TagContext tag, SegmentBuffer buffer, SeenCounters seen, LossCheck lossOf)
        implements Watch<Map<CounterKey, SegmentCounter>> {

    interface LossCheck {
        /** Null if the counter is sound. {@code before} is the highest value that this node had seen before the reading. */
        @Nullable
        Loss in(Reading<Map<CounterKey, SegmentCounter>> reading, CounterKey key, long before, TagRecord known);
    }

    @Override
    public Baseline<Map<CounterKey, SegmentCounter>> baseline(TagRecord known, @Nullable CounterKey wanted) {
        List<CounterKey> keys = wanted != null
                ? List.of(wanted)
                : buffer.periods().stream().map(tag::key).toList();
        List<Long> before = keys.stream().map(seen::highest).toList();
        return new Baseline<>(
                keys,
                reading -> IntStream.range(0, keys.size())
                        .mapToObj(i -> lossOf.in(reading, keys.get(i), before.get(i), known))
                        .filter(Objects::nonNull)
                        .min(Comparator.comparing(loss -> !loss.witnessed())));
    }

    @Override
    public void accept(Map<CounterKey, SegmentCounter> counters) {
        counters.forEach((key, counter) -> buffer.saw(key.period(), counter.value()));
    }

    @Override
    public StopMark lowestStopMark(Map<CounterKey, SegmentCounter> counters) {
        return new StopMark(tag.clock().period(), 0);
    }

    @Override
    public Map<LocalDate, Long> highestSeen() {
        return seen.byPeriod();
    }
}
