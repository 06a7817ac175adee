package dev.idstarter.internal.engine.store;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;
import static dev.idstarter.internal.Text.reason;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.idstarter.StoreUnavailableException;
import dev.idstarter.internal.engine.tag.Request;
import dev.idstarter.internal.engine.tag.Run;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** Bounds how long one tag's callers wait for the store, and in an outage how many do. */
public final class Callers {

    /** Callers that may wait once another has waited in vain. The rest fail at once and free their threads. */
    public static final int MOST_IN_OUTAGE = 16;

    private final String tag;
    private final StoreExecutor executor;
    private final Reservations reservations;
    private final LongAdder waits = new LongAdder();

    /** The count of the store's answers when a caller last waited in vain. */
    private volatile long inVainAt = -1;

    public Callers(String tag, StoreExecutor executor, Reservations reservations) {
        this.tag = tag;
        this.executor = executor;
        this.reservations = reservations;
    }

    /** Lets one more caller wait behind {@code waiting} others, or throws. */
    public void admit(int waiting) {
        if (waiting >= MOST_IN_OUTAGE && timedOutSinceLastReply()) {
            throw unavailable("is not answering, and " + grouped(waiting) + " callers are waiting for it already");
        }
        waits.increment();
    }

    /** Waits for the answer; without one, runs {@code withdraw} and throws. */
    public List<Run> await(Request request, Runnable withdraw) {
        return await(request.answer, withdraw);
    }

    /** The same for any answer. It is a supplier, so that an exception is made on the caller's thread. */
    public <T> T await(CompletableFuture<Supplier<T>> answer, Runnable withdraw) {
        long served = reservations.succeeded().count();
        try {
            return answer.get(executor.timeout().toNanos(), NANOSECONDS).get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            Request.refuse(
                    answer,
                    () -> new StoreUnavailableException(
                            "Interrupted while tag " + quote(tag) + " waited for the " + executor.store() + " store.",
                            e));
        } catch (TimeoutException | ExecutionException e) {
            inVainAt = reservations.answers();
            long others = reservations.succeeded().count() - served;
            String limit = grouped(executor.timeout().toMillis()) + " ms (id-starter.timeout)";
            Request.refuse(
                    answer,
                    () -> others > 1 && reservations.cause() == null
                            ? new StoreUnavailableException(
                                    "Tag " + quote(tag) + " could not serve this call within " + limit
                                            + ". Its store works, but the calls ahead took " + grouped(others)
                                            + " reservations. Ask for less at once, or raise the timeout.")
                            : unavailable("gave none within " + limit));
        }
        withdraw.run();
        return answer.join().get();
    }

    private StoreUnavailableException unavailable(String what) {
        Throwable known = reservations.cause();
        Throwable cause = known != null ? known : StoreExecutor.noReply(executor.timeout());
        return new StoreUnavailableException(
                "Tag " + quote(tag) + " needs numbers, but the " + executor.store() + " store " + what
                        + ". Retry later, and check the store; the tag recovers without a restart. Last cause: "
                        + reason(cause),
                cause);
    }

    /** Whether a caller has, since the store last answered. */
    public boolean timedOutSinceLastReply() {
        return inVainAt == reservations.answers();
    }

    public long waits() {
        return waits.sum();
    }
}
