package dev.idstarter.internal.engine;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.StoreLink.Outcome;
import dev.idstarter.internal.engine.TagStatus.Timing;
import java.sql.SQLException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs one tag's reservations within its share of the store's threads, times them, and knows whether they fail. */
public final class Reservations {

    private final String tag;
    private final StoreLink link;
    private final ThreadShare threads;
    private Timing succeeded = new Timing(0, 0);
    private Timing failed = new Timing(0, 0);
    private int failuresInARow;
    private volatile long answers;
    private volatile @Nullable Throwable failure;
    private volatile @Nullable Throwable failedCheck;
    private volatile @Nullable String lastError;

    Reservations(String tag, StoreLink link) {
        this.tag = tag;
        this.link = link;
        this.threads = new ThreadShare(link, StoreLink.THREADS - 1);
    }

    public StoreLink link() {
        return link;
    }

    /** Reports once, within the timeout. A value that comes after that goes to {@code late}. */
    public <T> void attempt(Supplier<T> work, Consumer<Outcome<T>> report, Consumer<T> late) {
        threads.attempt(work, link.timeout(), report, late);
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
            link.outage().failed(this, "tag " + quote(tag), cause, outcome.nanos());
        }
        return Outage.pauseMillis(++failuresInARow, outcome.nanos());
    }

    /** The store has answered. */
    public synchronized void reachable() {
        answers = answers + 1;
        if (failure != null) {
            failure = null;
            link.outage().recovered(this);
        }
    }

    /** Notes why the tag's latest check failed; null if it passed. */
    void checked(@Nullable Throwable cause) {
        failedCheck = cause;
    }

    /** How often the store has answered. */
    long answers() {
        return answers;
    }

    /** Why the store gives no numbers; null while it does. */
    @Nullable
    Throwable cause() {
        Throwable own = failure;
        return own != null ? own : failedCheck;
    }

    void error(String summary) {
        lastError = summary;
    }

    @Nullable
    String lastError() {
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

    synchronized Timing succeeded() {
        return succeeded;
    }

    synchronized Timing failed() {
        return failed;
    }
}
