package dev.idstarter.test;

import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.strategy.series.SeriesIssuer;
import dev.idstarter.internal.strategy.series.SeriesNumbers;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A stand-in's counters and formats.
 *
 * <p>Invariant: a row is read and changed in one hold of this object's monitor. A counter is never lowered or forgotten.
 */
final class MemoryNumbers implements SeriesNumbers {

    private static final Comparator<CounterRow> BY_KEY =
            Comparator.comparing(CounterRow::scope).thenComparing(CounterRow::period);

    private final TagContext tag;
    private final Map<CounterKey, Long> counters = new HashMap<>();
    private final Map<String, FormatRow> formats = new HashMap<>();

    MemoryNumbers(TagContext tag) {
        this.tag = tag;
    }

    @Override
    public synchronized long take(Counter counter, int count) {
        long last = last(counter);
        if (count > counter.format().maxNumber() - last) {
            throw SeriesIssuer.exhausted(tag, counter, count, last);
        }
        counters.put(counter.key(), last + count);
        return last + 1;
    }

    @Override
    public synchronized long last(Counter counter) {
        return counters.getOrDefault(counter.key(), 0L);
    }

    @Override
    public synchronized void raise(CounterKey key, long number) {
        counters.merge(key, number, Math::max);
    }

    @Override
    public synchronized FormatRow format(CounterKey scope, boolean beforeWrite) {
        return formats.getOrDefault(scope.scope(), FormatRow.EMPTY);
    }

    @Override
    public synchronized FormatRow changeFormat(CounterKey scope, UnaryOperator<FormatRow> change) {
        FormatRow next = change.apply(format(scope, true));
        formats.put(scope.scope(), next);
        return next;
    }

    @Override
    public synchronized List<CounterRow> counters(
            CounterKey key, List<String> scopes, @Nullable CounterRow after, int most) {
        return counters.entrySet().stream()
                .filter(counter ->
                        scopes.isEmpty() || scopes.contains(counter.getKey().scope()))
                .map(counter -> new CounterRow(
                        counter.getKey().scope(), counter.getKey().period(), counter.getValue()))
                .filter(row -> after == null || BY_KEY.compare(row, after) > 0)
                .sorted(BY_KEY)
                .limit(most)
                .toList();
    }
}
