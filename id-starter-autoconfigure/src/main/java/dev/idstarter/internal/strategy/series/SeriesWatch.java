package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.grouped;

import dev.idstarter.internal.engine.guard.Watch;
import dev.idstarter.internal.engine.guard.Watch.Baseline;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.SeenCounters;
import dev.idstarter.internal.engine.tag.TagClock;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What counts as a rewind of one series' rows. A gapless series' counters may lie in each tenant's database, so only its
 * marker row is watched.
 */
final class SeriesWatch implements Watch<Map<CounterKey, Long>> {

    final SeenCounters seen = new SeenCounters();

    private final SeriesCounters counters;
    private final TagClock clock;

    SeriesWatch(SeriesCounters counters, TagClock clock) {
        this.counters = counters;
        this.clock = clock;
    }

    @Override
    public Baseline<Map<CounterKey, Long>> baseline(TagRecord known, @Nullable CounterKey wanted) {
        Map<CounterKey, Long> before = wanted != null ? new LinkedHashMap<>() : seen.watched();
        for (CounterKey key : wanted != null ? List.of(wanted) : counters.namedKeys(known, clock.period())) {
            before.put(key, seen.highest(key));
        }
        CounterKey marker = counters.marker(known);
        return new Baseline<>(
                Stream.concat(Stream.of(marker), before.keySet().stream()).toList(),
                reading -> Optional.ofNullable(lossIn(reading, known, marker, before, wanted != null)));
    }

    private @Nullable Loss lossIn(
            Reading<Map<CounterKey, Long>> reading,
            TagRecord known,
            CounterKey marker,
            Map<CounterKey, Long> before,
            boolean inUse) {
        TagRecord record = Objects.requireNonNullElse(reading.record(), known);
        counters.formats.requireWantedIfClaimed(record);
        StopMark mark = record.mark();
        if (mark != null) {
            return new Loss(markOf(counters.key(known, mark.period(), mark.scope())), true, "");
        }
        if (known.notes().containsKey(TagRecord.TABLE) && !reading.counters().containsKey(marker)) {
            StopMark all = markOf(counters.key(known, clock.period(), marker.scope()));
            return new Loss(
                    all,
                    !highestSeen().isEmpty(),
                    "its rows in " + counters.store().table() + " are missing");
        }
        // The mark holds one counter, and the current period's is the one that will be used next.
        LocalDate current = clock.period();
        List<Map.Entry<CounterKey, Long>> currentFirst = before.entrySet().stream()
                .sorted(Comparator.comparing(
                        earlier -> !earlier.getKey().period().equals(current)))
                .toList();
        for (Map.Entry<CounterKey, Long> earlier : currentFirst) {
            CounterKey key = earlier.getKey();
            long now = reading.counters().getOrDefault(key, SeriesStore.NONE);
            // Old rows may be purged. If such a counter is used again, its reservation notices.
            boolean purged = now == SeriesStore.NONE && !inUse && counters.isPast(key);
            boolean named = record.withPeriodsOf(known).hasOpened(key.period()) && record.mayReserveIn(key.period());
            if (!purged && (now < earlier.getValue() || (now == SeriesStore.NONE && named))) {
                return loss(key, now, earlier.getValue() > now);
            }
        }
        return null;
    }

    Loss loss(CounterKey key, long found, boolean witnessed) {
        return new Loss(
                markOf(key),
                witnessed,
                "its counter" + key.inWords()
                        + (found == SeriesStore.NONE ? " is missing" : " was set back to " + grouped(found)));
    }

    /** The marker stands for all the scopes. */
    private StopMark markOf(CounterKey key) {
        long highest = key.scope().equals(SeriesStore.MARKER_SCOPE)
                ? highestSeen().getOrDefault(key.period(), 0L)
                : seen.highest(key);
        return new StopMark(key.period(), Math.max(0, highest), key.scope());
    }

    @Override
    public StopMark lowestStopMark(Map<CounterKey, Long> found) {
        return seen.watched().keySet().stream()
                .findAny()
                .map(this::markOf)
                .orElseGet(() -> new StopMark(clock.period(), 0));
    }

    /** Only this node's own writes are remembered, so that checks don't keep an idle counter in memory. */
    @Override
    public void accept(Map<CounterKey, Long> found) {}

    @Override
    public Map<LocalDate, Long> highestSeen() {
        return seen.byPeriod();
    }
}
