package dev.idstarter.internal.engine.store;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.engine.store.StoreExecutor.Outcome;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Keeps one kind of work from taking all of a store's threads. An overdue attempt is retried while it still holds its
 * thread, so without a limit one locked row or one hanging counter would hold up every other tag.
 */
public final class ThreadShare {

    private final StoreExecutor executor;
    private final int most;
    private final Queue<Runnable> parked = new ArrayDeque<>(0);
    private int taken;

    ThreadShare(StoreExecutor executor, int most) {
        this.executor = executor;
        this.most = most;
    }

    /** As {@link StoreExecutor#attempt}, once one of this share's threads is free. */
    public <T> void attempt(Supplier<T> work, Duration limit, Consumer<Outcome<T>> report, Consumer<T> late) {
        Supplier<T> counted = () -> {
            try {
                return work.get();
            } finally {
                passOn();
            }
        };
        synchronized (this) {
            if (taken == most) {
                parked.add(() -> executor.attempt(counted, limit, report, late));
                return;
            }
            taken++;
        }
        executor.attempt(counted, limit, report, late);
    }

    /**
     * Runs work that is safe to repeat. Failures other than the starter's own exceptions are retried for {@code span}.
     *
     * @param purpose completes "Could not ..."
     */
    <T> CompletableFuture<T> retrying(String purpose, Duration span, Duration limit, Supplier<T> work) {

        CompletableFuture<T> result = new CompletableFuture<>();
        new Runnable() {
            private int failures;
            private long deadline;

            @Override
            public void run() {
                attempt(work, limit, this::ended, value -> {});
            }

            private void ended(Outcome<T> outcome) {
                Throwable failure = outcome.failure();
                if (failures == 0) {
                    deadline = System.nanoTime() - outcome.nanos() + span.toNanos();
                }
                if (failure == null) {
                    result.complete(Objects.requireNonNull(outcome.value()));
                } else if (failure instanceof IdGenerationException) {
                    result.completeExceptionally(failure);
                } else if (System.nanoTime() - deadline >= 0) {
                    result.completeExceptionally(executor.failedTo(purpose, failure));
                } else {
                    executor.after(Outage.backoffMillis(++failures), this);
                }
            }
        }.run();
        return result;
    }

    private void passOn() {
        Runnable next;
        synchronized (this) {
            next = parked.poll();
            if (next == null) {
                taken--;
                return;
            }
        }
        next.run();
    }
}
