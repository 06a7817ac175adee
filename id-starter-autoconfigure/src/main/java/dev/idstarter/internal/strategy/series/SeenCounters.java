package dev.idstarter.internal.strategy.series;

import dev.idstarter.internal.engine.record.CounterKey;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** The highest value that this node has committed to each of the counters that it used last. */
final class SeenCounters {

    /** These are compared whenever they are used again. */
    static final int REMEMBERED = 10_000;

    /** These are compared in each round of checks too. A restore sets back the latest, if it sets back any. */
    static final int WATCHED = 100;

    private final Map<CounterKey, Long> remembered = new LinkedHashMap<>();
    private final Map<CounterKey, Long> watched = new LinkedHashMap<>();

    synchronized void saw(CounterKey key, long number) {
        Long highest = Math.max(number, highest(key));
        putLast(remembered, REMEMBERED, key, highest);
        putLast(watched, WATCHED, key, highest);
    }

    private static void putLast(Map<CounterKey, Long> latest, int most, CounterKey key, Long number) {
        latest.remove(key);
        latest.put(key, number);
        if (latest.size() > most) {
            latest.remove(latest.keySet().iterator().next());
        }
    }

    synchronized long highest(CounterKey key) {
        return remembered.getOrDefault(key, SeriesStore.NONE);
    }

    synchronized Map<CounterKey, Long> watched() {
        return new LinkedHashMap<>(watched);
    }

    /** Of all scopes together. */
    synchronized Map<LocalDate, Long> byPeriod() {
        Map<LocalDate, Long> highest = new HashMap<>();
        remembered.forEach((key, number) -> highest.merge(key.period(), number, Math::max));
        return highest;
    }
}
