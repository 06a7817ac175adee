package dev.idstarter.internal.engine.store;

import dev.idstarter.internal.engine.store.Reservations.Timing;
import dev.idstarter.internal.engine.store.StoreExecutor.Outcome;
import java.sql.SQLException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How the reservations of one lane have gone: their counts and times, and why they fail if they do. */
public final class Reservations {

    /** How many reservations ended one way, and their time in all. */
    public record Timing(long count, long nanos) {}

    private final String subject;
    private final Outage outage;
    private volatile Timing succeeded = new Timing(0, 0);
    private volatile Timing failed = new Timing(0, 0);
    private int failuresInARow;
    private volatile long replies;
    private volatile @Nullable Throwable failure;
    private volatile @Nullable Throwable failedCheck;
    private volatile @Nullable String lastError;

    public Reservations(String subject, StoreExecutor executor) {
        this.subject = subject;
        this.outage = executor.outage();
    }

    /** Counts a reservation, and returns how many milliseconds to wait before the next. */
    public synchronized long record(Outcome<?> outcome) {
        Throwable cause = outcome.failure();
        if (cause == null) {
            succeeded = new Timing(succeeded.count() + 1, succeeded.nanos() + outcome.nanos());
            failuresInARow = 0;
            reachable();
            return 0;
        }
        failed = new Timing(failed.count() + 1, failed.nanos() + outcome.nanos());
        lastError = summary(cause);
        if (Refusals.isRefusal(cause)) {
            reachable();
        } else {
            failure = cause;
            outage.failed(this, subject, cause, outcome.nanos());
        }
        return Outage.pauseMillis(++failuresInARow, outcome.nanos());
    }

    /** Runs a reservation on this thread, and counts it. */
    public <T> T timed(Supplier<T> reservation) {
        long began = System.nanoTime();
        try {
            T value = reservation.get();
            record(new Outcome<>(value, null, System.nanoTime() - began));
            return value;
        } catch (RuntimeException e) {
            record(new Outcome<>(null, e, System.nanoTime() - began));
            throw e;
        }
    }

    /** The store works for this lane, which ends its outage. */
    public synchronized void reachable() {
        replied();
        if (failure != null) {
            failure = null;
            outage.recovered(this);
        }
    }

    /** The store has replied to a request that says nothing about reservations. */
    synchronized void replied() {
        replies = replies + 1;
    }

    /** How often the store has replied. */
    long replies() {
        return replies;
    }

    /** Notes why the tag's latest check failed; null if it passed. */
    public void checked(@Nullable Throwable cause) {
        failedCheck = cause;
    }

    /** Why the store gives no numbers; null while it does. */
    public @Nullable Throwable cause() {
        Throwable own = failure;
        return own != null ? own : failedCheck;
    }

    public void error(String summary) {
        lastError = summary;
    }

    public @Nullable String lastError() {
        Throwable check = failedCheck;
        return failure == null && check != null ? summary(check) : lastError;
    }

    /** Drivers put SQL, hosts and user names into their messages, so only the kinds of the failure are shown. */
    private static String summary(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException sql) {
                return sql.getClass().getSimpleName() + " (state " + sql.getSQLState() + ")";
            }
        }
        return failure.getClass().getSimpleName();
    }

    public Timing succeeded() {
        return succeeded;
    }

    public Timing failed() {
        return failed;
    }
}
