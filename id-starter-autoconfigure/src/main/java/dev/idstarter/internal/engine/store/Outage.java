package dev.idstarter.internal.engine.store;

import static dev.idstarter.internal.Text.reason;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Whether one store is failing, with one log line when that begins and one when it ends, however many tags notice. */
final class Outage {

    private final String store;
    private final Set<Object> failing = new HashSet<>();
    private final Notices notices;
    private long recoveredAt = System.nanoTime();

    Outage(String store, Notices notices) {
        this.notices = notices;
        this.store = store;
    }

    /** Doubles from 10 ms up to half a second, so that service is back soon after the store. */
    static long backoffMillis(int failures) {
        long delay = Math.min(500, 5L << Math.min(failures, 10));
        return delay - ThreadLocalRandom.current().nextLong(delay / 4);
    }

    /** Counts from the start of the failed attempt, which may have spent the whole back-off waiting already. */
    static long pauseMillis(int failures, long attemptNanos) {
        return Math.max(1, backoffMillis(failures) - attemptNanos / 1_000_000);
    }

    /**
     * Notes a failure. An attempt that began before the latest recovery belongs to the outage that is over.
     *
     * @param subject completes "The store failed for ..."
     */
    synchronized void failed(Object reporter, String subject, Throwable cause, long attemptNanos) {
        if (failing.isEmpty() && System.nanoTime() - recoveredAt < attemptNanos) {
            return;
        }
        if (failing.add(reporter) && failing.size() == 1) {
            notices.warn("The " + store + " store failed for " + subject + ". Retrying; segment tags go on from memory."
                    + " Check the store. Cause: " + reason(cause).replaceAll("\\s+", " "));
        }
    }

    synchronized void recovered(Object reporter) {
        if (failing.remove(reporter) && failing.isEmpty()) {
            recoveredAt = System.nanoTime();
            notices.info("The " + store + " store works again.");
        }
    }
}
