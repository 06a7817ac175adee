package dev.idstarter.internal.engine.store;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * The log lines of a store's tags. They are queued where they arise, and written in order by a thread that does nothing
 * else: an appender may block, or take an ID itself.
 */
public final class Notices {
    private static final Log LOG = LogFactory.getLog(Notices.class);

    private final Queue<Runnable> lines = new ConcurrentLinkedQueue<>();
    private final Lock writing = new ReentrantLock();

    public void info(String line) {
        lines.add(() -> LOG.info(line));
    }

    public void warn(String line) {
        lines.add(() -> LOG.warn(line));
    }

    public void error(String line) {
        lines.add(() -> LOG.error(line));
    }

    boolean isEmpty() {
        return lines.isEmpty();
    }

    /** Writes the queued lines, unless another thread is writing for longer than {@code patience}. */
    void write(Duration patience) {
        try {
            while (writing.tryLock(patience.toNanos(), NANOSECONDS)) {
                try {
                    for (Runnable line = lines.poll(); line != null; line = lines.poll()) {
                        line.run();
                    }
                } finally {
                    writing.unlock();
                }
                if (lines.isEmpty()) {
                    return;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
