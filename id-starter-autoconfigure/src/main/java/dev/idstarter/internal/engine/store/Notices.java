package dev.idstarter.internal.engine.store;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * The log lines of a store's tags. They are queued where they arise, and written in order by a thread that holds none of
 * the starter's locks: an appender may itself take an ID, or wait for a thread that does.
 */
public final class Notices {
    private static final Log LOG = LogFactory.getLog(Notices.class);

    private final Queue<Runnable> lines = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean writing = new AtomicBoolean();

    public void info(String line) {
        lines.add(() -> LOG.info(line));
    }

    public void warn(String line) {
        lines.add(() -> LOG.warn(line));
    }

    public void error(String line) {
        lines.add(() -> LOG.error(line));
    }

    /** Leaves the lines to a thread that is writing already, so that a slow appender holds up one thread at most. */
    void write() {
        while (!lines.isEmpty() && writing.compareAndSet(false, true)) {
            try {
                for (Runnable line = lines.poll(); line != null; line = lines.poll()) {
                    line.run();
                }
            } finally {
                writing.set(false);
            }
        }
    }
}
