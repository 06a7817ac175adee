package dev.idstarter.internal.engine.tag;

import dev.idstarter.internal.engine.record.CounterKey;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** The highest value that this node has seen committed to each of the counters that it used last. A lower one later is a rewind. */
public final class SeenCounters {

    /** Below any value, including that of a Leaf row whose next number is 0. */
    public static final long NOTHING = -1;

    /** These are compared whenever they are used again. */
    public static final int REMEMBERED = 10_000;

    /** These are compared in each round of checks too. A restore sets back the latest, if it sets back any. */
    public static final int WATCHED = 100;

    private final Map<CounterKey, Long> remembered = new LinkedHashMap<>();
    private final Map<CounterKey, Long> watched = new LinkedHashMap<>();

    public synchronized void saw(CounterKey key, long number) {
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

    public synchronized long highest(CounterKey key) {
        return remembered.getOrDefault(key, NOTHING);
    }

    public synchronized Map<CounterKey, Long> remembered() {
        return new LinkedHashMap<>(remembered);
    }

    public synchronized Map<CounterKey, Long> watched() {
        return new LinkedHashMap<>(watched);
    }

    /** Of all scopes together. */
    public synchronized Map<LocalDate, Long> byPeriod() {
        Map<LocalDate, Long> highest = new HashMap<>();
        remembered.forEach((key, number) -> highest.merge(key.period(), number, Math::max));
        return highest;
    }
}
