package dev.idstarter.internal.jdbc.connection;

import dev.idstarter.internal.jdbc.connection.Connections.Session;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Opens each session on a thread that ends with the attempt, since JDBC has no way to limit or end one connect. A store
 * thread waits only for a while.
 *
 * <p>A stuck attempt keeps its thread until the driver gives up. So while none ends, attempts are made ever more rarely,
 * and some threads are left for when the server is back. The monitor guards all fields.
 */
final class Connector {

    private static final int MOST_THREADS = 32;
    private static final int UNSPACED_ATTEMPTS = 8;

    /** The first connect also loads the driver, and may start a pool. */
    private static final long FIRST_WAIT_MILLIS = 30_000;

    private final long waitMillis;
    private boolean hasConnected;
    private int threads;
    private int unanswered;
    private long firstUnanswered;
    private long lastUnanswered;

    Connector(Timeouts timeouts) {
        this.waitMillis = timeouts.networkMillis();
    }

    /**
     * Returns the session, or throws what the attempt threw.
     *
     * @param late is given a session that opens after the wait has ended
     */
    <S extends Session> S open(Callable<S> attempt, Consumer<S> late) throws SQLException {
        long limit = admit();
        CompletableFuture<S> opened = new CompletableFuture<>();
        Thread thread = new Thread(null, () -> run(attempt, opened, late), "id-starter-connect", 0, false);
        thread.setDaemon(true);
        thread.start();
        try {
            thread.join(limit);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (opened.cancel(false)) {
            throw new SQLTransientConnectionException("No connection within " + limit + " ms", "08001");
        }
        try {
            return opened.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof SQLException failure) {
                throw failure;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    private <S extends Session> void run(Callable<S> attempt, CompletableFuture<S> opened, Consumer<S> late) {
        boolean connected = false;
        try {
            S session = attempt.call();
            connected = true;
            if (!opened.complete(session)) {
                late.accept(session);
            }
        } catch (Throwable e) {
            opened.completeExceptionally(e);
        } finally {
            ended(connected);
        }
    }

    /** Counts an attempt, and returns how many milliseconds to wait for it. */
    private synchronized long admit() throws SQLException {
        long now = TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
        boolean tooSoon = unanswered >= UNSPACED_ATTEMPTS
                && now - lastUnanswered < Math.max(waitMillis, (now - firstUnanswered) / 4);
        if (tooSoon || threads == MOST_THREADS) {
            throw new SQLTransientConnectionException(
                    threads + " attempts to get a connection are still waiting for an answer", "08001");
        }
        if (unanswered++ == 0) {
            firstUnanswered = now;
        }
        lastUnanswered = now;
        threads++;
        return hasConnected ? waitMillis : Math.max(waitMillis, FIRST_WAIT_MILLIS);
    }

    private synchronized void ended(boolean connected) {
        hasConnected |= connected;
        unanswered = 0;
        threads--;
    }
}
