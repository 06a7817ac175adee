package dev.idstarter.internal.engine;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Whether one store is failing, with one log line when that begins and one when it ends, however many tags notice. */
final class Outage {

    private static final Log LOG = LogFactory.getLog(Outage.class);

    private final String store;
    private final Set<Object> failing = new HashSet<>();
    private volatile @Nullable Throwable unreachable;

    Outage(String store) {
        this.store = store;
    }

    /** Doubles from 10 ms up to half a second, so that service is back soon after the store. */
    static long backoffMillis(int failures) {
        long delay = Math.min(500, 5L << Math.min(failures, 10));
        return delay - ThreadLocalRandom.current().nextLong(delay / 4);
    }

    /**
     * Notes a failure.
     *
     * @param subject completes "The store failed for ..."
     */
    synchronized void failed(Object reporter, String subject, Throwable cause) {
        if (failing.add(reporter) && failing.size() == 1) {
            LOG.warn("The " + store + " store failed for " + subject + ". Retrying; segment tags go on from memory."
                    + " Cause: " + cause.toString().replaceAll("\\s+", " "));
        }
    }

    synchronized void recovered(Object reporter) {
        if (failing.remove(reporter) && failing.isEmpty()) {
            LOG.info("The " + store + " store works again.");
        }
    }

    /** Why the latest check of all tags failed; null if it passed. */
    @Nullable
    Throwable unreachable() {
        return unreachable;
    }

    void unreachable(@Nullable Throwable cause) {
        unreachable = cause;
    }
}
