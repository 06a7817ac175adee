package dev.idstarter.internal.strategy.snowflake;

import static dev.idstarter.internal.Text.quote;

import java.time.Instant;
import java.util.Map;

/**
 * The bits of an ID: the tick, the worker number and the sequence. A tick is a millisecond, and like every time in this
 * package it is counted from 1970.
 */
record BitLayout(long epoch, int workerBits, int sequenceBits) {

    static final int TIME_BITS = 41;
    static final int MOST_OTHER_BITS = 22;

    int timeShift() {
        return workerBits + sequenceBits;
    }

    int perTick() {
        return 1 << sequenceBits;
    }

    long lastTick() {
        return epoch + (1L << TIME_BITS) - 1;
    }

    long tickOf(long id) {
        return epoch + (id >> timeShift());
    }

    /** The highest ID that any worker can make in that tick, or in the nearest one that the layout has. */
    long highestAt(long tick) {
        long elapsed = Math.max(0, Math.min(tick, lastTick()) - epoch);
        return elapsed << timeShift() | ((1L << timeShift()) - 1);
    }

    long highest() {
        return highestAt(lastTick());
    }

    /** How many IDs of this one's tick and worker there are from it on. */
    int leftFrom(long id) {
        return perTick() - (int) (id & (perTick() - 1));
    }

    String ended(String tag) {
        return "Tag " + quote(tag) + " has no time left: the " + TIME_BITS + " bits from its epoch "
                + Instant.ofEpochMilli(epoch) + " end at " + Instant.ofEpochMilli(lastTick()) + ".";
    }

    Map<String, String> settings() {
        return Map.of(
                "epoch", Instant.ofEpochMilli(epoch).toString(),
                "worker-bits", String.valueOf(workerBits),
                "sequence-bits", String.valueOf(sequenceBits));
    }
}
