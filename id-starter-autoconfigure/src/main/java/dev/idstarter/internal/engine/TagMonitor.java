package dev.idstarter.internal.engine;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdGenerationException;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.internal.engine.TagStatus.Timing;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How one tag's reservations are going: it times them, paces retries, and bounds the callers' waits. */
public final class TagMonitor {

    /** Callers that may wait on a tag once another has waited in vain. The rest fail at once and free their threads. */
    static final int WAITERS_IN_OUTAGE = 16;

    private final String tag;
    private final StoreLink link;
    private final ThreadShare threads;
    private final LongAdder waits = new LongAdder();

    private Timing succeeded = new Timing(0, 0);
    private Timing failed = new Timing(0, 0);
    private int failuresInARow;
    private volatile @Nullable Throwable failure;
    private volatile boolean waitedInVain;
    private volatile @Nullable String lastError;

    public TagMonitor(String tag, StoreLink link) {
        this.tag = tag;
        this.link = link;
        this.threads = new ThreadShare(link);
    }

    /** As {@link StoreLink#attempt}, within this tag's share of the store's threads. */
    public <T> void attempt(Supplier<T> work, Consumer<StoreLink.Outcome<T>> report) {
        threads.attempt(work, report);
    }

    /** Counts a reservation, and returns how many milliseconds to wait before the next. */
    public synchronized long record(StoreLink.Outcome<?> outcome) {
        Throwable cause = outcome.failure();
        if (cause == null) {
            succeeded = new Timing(succeeded.count() + 1, succeeded.nanos() + outcome.nanos());
            failuresInARow = 0;
            reachable();
            return 0;
        }
        failed = new Timing(failed.count() + 1, failed.nanos() + outcome.nanos());
        lastError = summary(cause);
        if (isRefusal(cause)) {
            reachable();
        } else {
            failure = cause;
            link.outage().failed(this, "tag " + quote(tag), cause, outcome.nanos());
        }
        return Outage.pauseMillis(++failuresInARow, outcome.nanos());
    }

    /** The store has answered. */
    public synchronized void reachable() {
        waitedInVain = false;
        if (failure != null) {
            failure = null;
            link.outage().recovered(this);
        }
    }

    /** Whether the starter itself refused, so that a retry within the same call is no use. */
    public static boolean isRefusal(Throwable failure) {
        return failure instanceof IdGenerationException && !(failure instanceof StoreUnavailableException);
    }

    /** Makes a store thread's refusal again for each caller, with its type. */
    public static Supplier<IdGenerationException> again(Throwable refusal) {
        String message = String.valueOf(refusal.getMessage());
        if (refusal instanceof SequenceExhaustedException) {
            return () -> new SequenceExhaustedException(message);
        }
        if (refusal instanceof CounterRewoundException) {
            return () -> new CounterRewoundException(message);
        }
        return () -> new IdGenerationException(message, refusal);
    }

    /** Lets one more caller wait behind {@code waiting} others, or throws. */
    public void admit(int waiting) {
        if (waitedInVain && waiting >= WAITERS_IN_OUTAGE) {
            throw unavailable("is not answering, and " + grouped(waiting) + " callers are waiting for it already");
        }
        waits.increment();
    }

    /** Waits for the answer; without one, runs {@code withdraw} and throws. */
    public List<Run> await(Request request, Runnable withdraw) {
        try {
            return request.answer.get(link.timeout().toNanos(), NANOSECONDS).get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            request.refuse(() -> new StoreUnavailableException(
                    "Interrupted while tag " + quote(tag) + " waited for the " + link.store() + " store.", e));
        } catch (TimeoutException | ExecutionException e) {
            waitedInVain = true;
            request.refuse(() ->
                    unavailable("gave none within " + grouped(link.timeout().toMillis()) + " ms (id-starter.timeout)"));
        }
        withdraw.run();
        return request.answer.join().get();
    }

    private StoreUnavailableException unavailable(String what) {
        Throwable known = cause();
        Throwable cause = known != null ? known : StoreLink.noReply(link.timeout());
        return new StoreUnavailableException(
                "Tag " + quote(tag) + " needs numbers, but the " + link.store() + " store " + what + ". Last cause: "
                        + cause,
                cause);
    }

    private @Nullable Throwable cause() {
        Throwable own = failure;
        return own != null ? own : link.outage().unreachable();
    }

    boolean isStoreDown() {
        return cause() != null;
    }

    /** Whether only an answer from the store can bring this tag back to normal. */
    boolean isTroubled() {
        return waitedInVain || isStoreDown();
    }

    void error(String summary) {
        lastError = summary;
    }

    @Nullable
    String lastError() {
        Throwable unreachable = link.outage().unreachable();
        return failure == null && unreachable != null ? summary(unreachable) : lastError;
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

    long waits() {
        return waits.sum();
    }

    synchronized Timing succeeded() {
        return succeeded;
    }

    synchronized Timing failed() {
        return failed;
    }
}
