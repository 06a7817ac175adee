package dev.idstarter.internal.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.idstarter.IdGenerationException;
import dev.idstarter.StoreUnavailableException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The few threads on which all tags talk to one store. Callers never do store I/O themselves, so no driver can hold one
 * past its timeout, and no reservation can join a caller's transaction.
 */
public final class StoreLink implements AutoCloseable {

    /** Also the most connections that the starter opens to a database. */
    public static final int THREADS = 4;

    private final String store;
    private final Duration timeout;
    private final StoreClock clock;
    private final Executor workers;
    private final ScheduledExecutorService timer;
    private final boolean interrupts;
    private final Outage outage;

    /** How an attempt ended: with a value, or with a failure. */
    public record Outcome<T>(@Nullable T value, @Nullable Throwable failure, long nanos) {}

    public StoreLink(
            String store,
            Duration timeout,
            StoreClock clock,
            Executor workers,
            ScheduledExecutorService timer,
            boolean interrupts) {
        this.store = store;
        this.timeout = timeout;
        this.clock = clock;
        this.workers = workers;
        this.timer = timer;
        this.interrupts = interrupts;
        this.outage = new Outage(store);
    }

    /**
     * Starts the threads of a store.
     *
     * @param interrupts whether overdue work is interrupted. Not for JDBC, whose connections have timeouts of their own:
     *     an interrupt closes the file of an embedded H2 database for the whole application.
     */
    public static StoreLink start(String store, Duration timeout, StoreClock clock, boolean interrupts) {
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, daemons(store + "-timer"));
        timer.setRemoveOnCancelPolicy(true);
        return new StoreLink(
                store, timeout, clock, Executors.newFixedThreadPool(THREADS, daemons(store)), timer, interrupts);
    }

    private static ThreadFactory daemons(String name) {
        AtomicInteger count = new AtomicInteger();
        return work -> {
            // Inherited thread-locals would bring one caller's tenant or transaction into every reservation.
            Thread thread = new Thread(null, work, "id-starter-" + name + "-" + count.incrementAndGet(), 0, false);
            thread.setDaemon(true);
            return thread;
        };
    }

    public String store() {
        return store;
    }

    public Duration timeout() {
        return timeout;
    }

    public StoreClock clock() {
        return clock;
    }

    Outage outage() {
        return outage;
    }

    /**
     * Runs work on a store thread and reports once: when it ends, or when it has run for the timeout. The result of work
     * that was reported as overdue is dropped. After {@link #close} nothing is reported.
     */
    public <T> void attempt(Supplier<T> work, Consumer<Outcome<T>> report) {
        attempt(work, timeout, report);
    }

    private <T> void attempt(Supplier<T> work, Duration limit, Consumer<Outcome<T>> report) {
        unlessClosed(() -> workers.execute(() -> unlessClosed(() -> run(work, limit, report))));
    }

    private <T> void run(Supplier<T> work, Duration limit, Consumer<Outcome<T>> report) {
        long began = System.nanoTime();
        Race race = new Race(Thread.currentThread());
        Runnable giveUp = () -> {
            if (race.win(interrupts)) {
                report.accept(new Outcome<>(null, noReply(limit), limit.toNanos()));
            }
        };
        Future<?> watchdog = timer.schedule(giveUp, limit.toNanos(), NANOSECONDS);
        Outcome<T> outcome;
        try {
            outcome = new Outcome<>(work.get(), null, System.nanoTime() - began);
        } catch (Throwable e) {
            outcome = new Outcome<>(null, e, System.nanoTime() - began);
        }
        watchdog.cancel(false);
        if (race.win(false)) {
            report.accept(outcome);
        }
    }

    /** Between work and its watchdog. The monitor keeps an interrupt from reaching the thread's next work. */
    private static final class Race {
        private final Thread worker;
        private boolean over;

        Race(Thread worker) {
            this.worker = worker;
        }

        synchronized boolean win(boolean interrupt) {
            if (over) {
                return false;
            }
            over = true;
            if (interrupt) {
                worker.interrupt();
            }
            return true;
        }
    }

    /**
     * Runs work that is safe to repeat and waits for its result. Failures other than the starter's own refusals are
     * retried until the timeout; an attempt that is under way may take until {@code patience}.
     *
     * @param purpose completes "Could not ..."
     */
    public <T> T call(String purpose, Duration patience, Supplier<T> work) {
        long began = System.nanoTime();
        Throwable last = null;
        try {
            for (int failures = 1; last == null || System.nanoTime() - began < timeout.toNanos(); failures++) {
                CompletableFuture<Outcome<T>> ended = new CompletableFuture<>();
                after(
                        last == null ? 0 : Outage.backoffMillis(failures),
                        () -> attempt(work, patience, ended::complete));
                Outcome<T> outcome = ended.get(patience.toNanos() - (System.nanoTime() - began), NANOSECONDS);
                if (outcome.value() != null) {
                    return outcome.value();
                }
                last = outcome.failure();
                if (last instanceof IdGenerationException refusal) {
                    throw refusal;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            last = e;
        } catch (TimeoutException | ExecutionException e) {
            last = last != null ? last : noReply(patience);
        }
        throw new StoreUnavailableException("Could not " + purpose + " on the " + store + " store: " + last, last);
    }

    /** Runs a task that does no I/O on the timer thread. */
    public void after(long millis, Runnable task) {
        unlessClosed(() -> {
            Future<?> unused = timer.schedule(task, millis, MILLISECONDS);
        });
    }

    static TimeoutException noReply(Duration limit) {
        return new TimeoutException("No reply from the store within " + limit.toMillis() + " ms");
    }

    private void unlessClosed(Runnable submission) {
        try {
            submission.run();
        } catch (RejectedExecutionException e) {
            // Closing has already failed the callers that waited for this work.
        }
    }

    /** Gives work that is under way a moment to end, and leaves any that a driver holds to its daemon thread. */
    @Override
    public void close() {
        timer.shutdownNow();
        if (workers instanceof ExecutorService pool) {
            if (interrupts) {
                pool.shutdownNow();
            } else {
                pool.shutdown();
            }
            try {
                pool.awaitTermination(500, MILLISECONDS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
