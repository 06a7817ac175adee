package dev.idstarter.internal.strategy.segment;

import java.time.LocalDate;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The highest committed value that this node has seen of a tag's latest counters. A lower one later is a rewind. */
public final class HighestSeen {

    /** Below any value, including that of a Leaf row whose next number is 0. */
    static final long NOTHING = -1;

    private static final int PERIODS = 3;

    private final NavigableMap<LocalDate, Long> values = new TreeMap<>();

    public synchronized long in(LocalDate period) {
        return values.getOrDefault(period, NOTHING);
    }

    public synchronized void saw(LocalDate period, long value) {
        values.merge(period, value, Math::max);
        if (values.size() > PERIODS) {
            values.pollFirstEntry();
        }
    }

    synchronized Map<LocalDate, Long> all() {
        return new TreeMap<>(values);
    }
}
