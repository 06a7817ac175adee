package dev.idstarter.internal.engine.store;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.store.StoreExecutor.Outcome;
import dev.idstarter.internal.engine.tag.TagStatus.Timing;
import java.sql.SQLException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs one tag's reservations within its share of the store's threads, times them, and knows whether they fail. */
public final class Reservations {

    private final String tag;
    private final StoreExecutor executor;
    private final ThreadShare threads;
    private Timing succeeded = new Timing(0, 0);
    private Timing failed = new Timing(0, 0);
    private int failuresInARow;
    private volatile long answers;
    private volatile @Nullable Throwable failure;
    private volatile @Nullable Throwable failedCheck;
    private volatile @Nullable String lastError;

    public Reservations(String tag, StoreExecutor executor) {
        this.tag = tag;
        this.executor = executor;
        this.threads = new ThreadShare(executor, StoreExecutor.THREADS - 1);
    }

    public StoreExecutor executor() {
        return executor;
    }

    /** Reports once, within the timeout. A value that comes after that goes to {@code late}. */
    public <T> void attempt(Supplier<T> work, Consumer<Outcome<T>> report, Consumer<T> late) {
        threads.attempt(work, executor.timeout(), report, late);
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
            executor.outage().failed(this, "tag " + quote(tag), cause, outcome.nanos());
        }
        return Outage.pauseMillis(++failuresInARow, outcome.nanos());
    }

    /** The store has answered. */
    public synchronized void reachable() {
        answers = answers + 1;
        if (failure != null) {
            failure = null;
            executor.outage().recovered(this);
        }
    }

    /** Notes why the tag's latest check failed; null if it passed. */
    public void checked(@Nullable Throwable cause) {
        failedCheck = cause;
    }

    /** How often the store has answered. */
    long answers() {
        return answers;
    }

    /** Why the store gives no numbers; null while it does. */
    @Nullable
    public Throwable cause() {
        Throwable own = failure;
        return own != null ? own : failedCheck;
    }

    public void error(String summary) {
        lastError = summary;
    }

    @Nullable
    public String lastError() {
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

    public synchronized Timing succeeded() {
        return succeeded;
    }

    public synchronized Timing failed() {
        return failed;
    }
}
