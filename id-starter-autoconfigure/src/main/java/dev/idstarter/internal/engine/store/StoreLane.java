package dev.idstarter.internal.engine.store;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.reason;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.idstarter.IdGenerationException;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.internal.engine.store.StoreExecutor.Outcome;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One tag's way to the store's threads, or that of start-up or of the checks. It submits work, and it admits, counts
 * and times out the callers that wait for that work.
 *
 * <p>Invariant: {@code waiting} and {@code waitingByQueue} are guarded by this object's monitor, and count each caller
 * from {@link #admit} to the end of its wait.
 */
public final class StoreLane {

    /** Callers that may wait once another has timed out. The rest fail at once and free their threads. */
    private static final int MOST_IN_OUTAGE = 16;

    private final String subject;
    private final StoreExecutor executor;
    private final Reservations reservations;
    private final Map<Object, Integer> waitingByQueue = new HashMap<>(2);
    private int waiting;
    private long waits;

    /** The count of the store's replies when a caller last timed out. */
    private volatile long timedOutAt = -1;

    /**
     * Makes a lane.
     *
     * @param subject whose lane it is, such as {@code tag 'order'}
     */
    public StoreLane(String subject, StoreExecutor executor) {
        this.subject = subject;
        this.executor = executor;
        this.reservations = new Reservations(subject, executor);
    }

    public StoreExecutor executor() {
        return executor;
    }

    public Reservations reservations() {
        return reservations;
    }

    /** Runs work and reports once, within the timeout. A value that comes after that goes to {@code late}. */
    public <T> void submit(Supplier<T> work, Consumer<Outcome<T>> report, Consumer<T> late) {
        executor.submit(this, work, executor.timeout(), report, late);
    }

    /**
     * Runs work that is safe to repeat, and waits for it no longer than the timeout.
     *
     * @param purpose completes "Could not ..."
     */
    public <T> T call(String purpose, Supplier<T> work) {
        return call(purpose, executor.timeout(), work);
    }

    /** As {@link #call(String, Supplier)}, but tries again only for {@code span}. */
    public <T> T call(String purpose, Duration span, Supplier<T> work) {
        Wait wait = admit(purpose, this);
        CompletableFuture<T> result = start(purpose, span, executor.timeout(), work);
        return wait.until(result, executor.timeout(), () -> result.cancel(false));
    }

    /**
     * Starts work that is safe to repeat. Cancelling the result withdraws work that has not begun.
     *
     * @param span how long to try again after failures other than the starter's own exceptions
     * @param limit how long one attempt may take
     */
    public <T> CompletableFuture<T> start(String purpose, Duration span, Duration limit, Supplier<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        new Runnable() {
            private int failures;
            private long deadline;

            @Override
            public void run() {
                Runnable cancel = executor.submit(
                        StoreLane.this,
                        () -> result.isDone() ? result.join() : work.get(),
                        limit,
                        this::ended,
                        late -> {});
                Future<?> unused = result.whenComplete((value, failure) -> cancel.run());
            }

            private void ended(Outcome<T> outcome) {
                Throwable failure = outcome.failure();
                if (failures == 0) {
                    deadline = System.nanoTime() - outcome.nanos() + span.toNanos();
                }
                if (failure == null) {
                    reservations.replied();
                    result.complete(Objects.requireNonNull(outcome.value()));
                } else if (failure instanceof IdGenerationException) {
                    result.completeExceptionally(failure);
                } else if (result.isDone() || System.nanoTime() - deadline >= 0) {
                    timedOutAt = reservations.replies();
                    result.completeExceptionally(failedTo(purpose, failure));
                } else {
                    executor.after(Outage.backoffMillis(++failures), this);
                }
            }
        }.run();
        return result;
    }

    /** Waits for work that was started, and that other callers may wait for too. */
    public <T> T await(String purpose, CompletableFuture<T> result, Duration limit) {
        return (result.isDone() ? enter(purpose, result) : admit(purpose, result)).until(result, limit, () -> {});
    }

    /**
     * Lets one more caller wait, or throws if too many wait for a store that is not answering. The caller must go on to
     * {@link Wait#until}.
     *
     * @param purpose completes "Could not ..."; null for a caller that needs numbers
     * @param queue what the caller waits at. A crowd at one locked counter does not keep out the first caller of another
     */
    public synchronized Wait admit(@Nullable String purpose, Object queue) {
        int ahead = waitingByQueue.containsKey(queue) ? waiting : waitingByQueue.size();
        if (ahead >= MOST_IN_OUTAGE && timedOutSinceLastReply()) {
            throw unavailable(
                    purpose, "is not answering, and " + grouped(waiting) + " callers are waiting for it already");
        }
        return enter(purpose, queue);
    }

    private synchronized Wait enter(@Nullable String purpose, Object queue) {
        waitingByQueue.merge(queue, 1, Integer::sum);
        waiting++;
        waits++;
        return new Wait(purpose, queue);
    }

    private synchronized void leave(Object queue) {
        waitingByQueue.computeIfPresent(queue, (same, callers) -> callers == 1 ? null : callers - 1);
        waiting--;
    }

    /** The wait of one caller that has been admitted. */
    public final class Wait {
        private final @Nullable String purpose;
        private final Object queue;

        private Wait(@Nullable String purpose, Object queue) {
            this.purpose = purpose;
            this.queue = queue;
        }

        /** Waits for the result. Without one, runs {@code withdraw} and throws. */
        public <T> T until(CompletableFuture<T> result, Duration limit, Runnable withdraw) {
            long servedBefore = reservations.succeeded().count();
            try {
                return result.get(limit.toNanos(), NANOSECONDS);
            } catch (ExecutionException e) {
                throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
            } catch (InterruptedException e) {
                withdraw.run();
                Thread.currentThread().interrupt();
                throw new StoreUnavailableException(
                        "Interrupted while " + subject + " waited for the " + executor.store()
                                + " store. Try again, unless the application is shutting down.",
                        e);
            } catch (TimeoutException e) {
                timedOutAt = reservations.replies();
                withdraw.run();
                throw purpose != null
                        ? failedTo(purpose, StoreExecutor.noReply(limit))
                        : overdue(reservations.succeeded().count() - servedBefore);
            } finally {
                leave(queue);
            }
        }
    }

    private StoreUnavailableException overdue(long servedMeanwhile) {
        String limit = grouped(executor.timeout().toMillis()) + " ms (id-starter.timeout)";
        return servedMeanwhile > 1 && reservations.cause() == null
                ? new StoreUnavailableException(capitalizedSubject() + " could not serve this call within " + limit
                        + ". Its store works, but the calls ahead took " + grouped(servedMeanwhile)
                        + " reservations. Ask for less at once, or raise the timeout.")
                : unavailable(null, "gave none within " + limit);
    }

    private StoreUnavailableException unavailable(@Nullable String purpose, String what) {
        Throwable cause =
                Objects.requireNonNullElseGet(reservations.cause(), () -> StoreExecutor.noReply(executor.timeout()));
        return new StoreUnavailableException(
                (purpose != null ? "Could not " + purpose + ":" : capitalizedSubject() + " needs numbers, but")
                        + " the "
                        + executor.store() + " store " + what
                        + ". Retry later, and check the store; the tag recovers without a restart. Last cause: "
                        + reason(cause),
                cause);
    }

    private StoreUnavailableException failedTo(String purpose, Throwable cause) {
        return new StoreUnavailableException(
                "Could not " + purpose + " on the " + executor.store() + " store: "
                        + reason(cause).replaceFirst("[.\\s]+$", "")
                        + ". Check the store and the connection to it, and try again.",
                cause);
    }

    private String capitalizedSubject() {
        return Character.toUpperCase(subject.charAt(0)) + subject.substring(1);
    }

    /** True if a call has timed out since the store's last reply. */
    public boolean timedOutSinceLastReply() {
        return timedOutAt == reservations.replies();
    }

    /** How many calls have had to wait. */
    public synchronized long waits() {
        return waits;
    }
}
