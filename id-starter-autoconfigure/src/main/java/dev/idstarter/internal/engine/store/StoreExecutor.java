package dev.idstarter.internal.engine.store;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The few threads on which all tags talk to one store, each tag through a {@link StoreLane}. Callers never do store I/O
 * themselves, so no driver can hold one past its timeout, and no reservation can join a caller's transaction.
 *
 * <p>Invariant: each lane has at most one job with the workers, except the one lane that has borrowed the spare thread.
 * An overdue job is retried while it still holds its thread, so without that limit two tags that hang would take all
 * the threads. {@code busy} and {@code borrower} are guarded by the monitor of {@code busy}.
 */
public final class StoreExecutor implements AutoCloseable {

    /** Also the most connections that the starter opens to a database. */
    public static final int THREADS = 4;

    private static final Duration LOG_PATIENCE = Duration.ofMillis(500);

    private final String store;
    private final Duration timeout;
    private final StoreClock clock;
    private final Executor workers;
    private final ScheduledExecutorService timer;
    private final Executor logThread;
    private final boolean interrupts;
    private final Notices notices = new Notices();
    private final Outage outage;
    private final Map<Long, Queue<Runnable>> repeated = new ConcurrentHashMap<>();

    /** The lanes that have a job with the workers, each with its jobs that wait. */
    private final Map<StoreLane, Queue<Runnable>> busy = new LinkedHashMap<>();

    private @Nullable StoreLane borrower;

    /** Work that ends after this fails because of the close, which says nothing about the store. */
    private volatile boolean closed;

    /** While the executor is suspended, what to run whenever its last job has ended; otherwise null. */
    private volatile @Nullable Runnable whenIdle;

    /** How an attempt ended: with a value, or with a failure. */
    public record Outcome<T>(@Nullable T value, @Nullable Throwable failure, long nanos) {}

    /** Runs on these threads, which also write the log. */
    public StoreExecutor(
            String store,
            Duration timeout,
            Clock own,
            Duration maxSkew,
            Executor workers,
            ScheduledExecutorService timer,
            boolean interrupts) {
        this(store, timeout, own, maxSkew, workers, timer, Runnable::run, interrupts);
    }

    private StoreExecutor(
            String store,
            Duration timeout,
            Clock own,
            Duration maxSkew,
            Executor workers,
            ScheduledExecutorService timer,
            Executor logThread,
            boolean interrupts) {
        this.store = store;
        this.timeout = timeout;
        this.clock = new StoreClock(own, maxSkew, notices);
        this.workers = workers;
        this.timer = timer;
        this.logThread = logThread;
        this.interrupts = interrupts;
        this.outage = new Outage(store, notices);
    }

    /**
     * Starts the threads of a store.
     *
     * @param interrupts whether overdue work is interrupted
     */
    public static StoreExecutor start(String store, Duration timeout, Clock own, Duration maxSkew, boolean interrupts) {
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, daemons(store + "-timer"));
        timer.setRemoveOnCancelPolicy(true);
        // The timer's thread is woken for each task that is due first. This one keeps that from being every watchdog.
        Future<?> unused = timer.scheduleWithFixedDelay(() -> {}, 500, 500, MILLISECONDS);
        // The log's thread ends when it is idle. One waiting request is enough, since each writes all the queued lines.
        Executor logThread = new ThreadPoolExecutor(
                0,
                1,
                100,
                MILLISECONDS,
                new LinkedBlockingQueue<>(1),
                daemons(store + "-log"),
                new ThreadPoolExecutor.DiscardPolicy());
        Executor workers = Executors.newFixedThreadPool(THREADS, daemons(store));
        return new StoreExecutor(store, timeout, own, maxSkew, workers, timer, logThread, interrupts);
    }

    public static ThreadFactory daemons(String name) {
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

    /** Writes the queued log lines now. The calling thread must hold no lock of the starter's. */
    public void log() {
        notices.write(LOG_PATIENCE);
    }

    public Notices notices() {
        return notices;
    }

    Outage outage() {
        return outage;
    }

    /**
     * Runs work on a store thread and reports once: when it ends, or when it has run for the limit. The value of work
     * that was reported as overdue goes to {@code late}. After {@link #close} nothing is reported.
     *
     * @return cancels the work if it still waits behind the lane's other jobs
     */
    <T> Runnable submit(
            StoreLane lane, Supplier<T> work, Duration limit, Consumer<Outcome<T>> report, Consumer<T> late) {
        Supplier<T> counted = () -> {
            try {
                return work.get();
            } finally {
                passOn(lane);
                settleIfSuspended();
            }
        };
        Runnable job = thenLog(() -> unlessClosed(() -> run(counted, limit, report, late)));
        synchronized (busy) {
            Queue<Runnable> waiting = busy.get(lane);
            if (waiting == null) {
                busy.put(lane, new ArrayDeque<>(0));
            } else if (borrower == null) {
                borrower = lane;
            } else {
                waiting.add(job);
                return () -> cancel(waiting, job);
            }
        }
        unlessClosed(() -> workers.execute(job));
        return () -> {};
    }

    private void cancel(Queue<Runnable> waiting, Runnable job) {
        synchronized (busy) {
            waiting.remove(job);
        }
    }

    /** A job of this lane has ended. Its thread goes to the lane's next job, or as the spare one to any lane's. */
    private void passOn(StoreLane lane) {
        Runnable next;
        synchronized (busy) {
            Queue<Runnable> waiting = Objects.requireNonNull(busy.remove(lane));
            boolean borrowed = lane.equals(borrower);
            if (borrowed || !waiting.isEmpty()) {
                // At the end, so that the other lanes get the spare thread first.
                busy.put(lane, waiting);
            }
            next = borrowed ? lendSpareThread() : waiting.poll();
        }
        if (next != null) {
            unlessClosed(() -> workers.execute(next));
        }
    }

    /**
     * Pauses the repeated tasks, and waits up to the timeout for the jobs under way. Callers are still served.
     *
     * @param idle runs then, and after each later job that leaves no other
     */
    public void suspend(Runnable idle) {
        whenIdle = idle;
        long deadline = System.nanoTime() + timeout.toNanos();
        synchronized (busy) {
            try {
                while (!busy.isEmpty() && deadline - System.nanoTime() > 0) {
                    NANOSECONDS.timedWait(busy, deadline - System.nanoTime());
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            // Under the monitor, so that no job begins on a connection that is about to be closed.
            idle.run();
        }
    }

    public void unsuspend() {
        whenIdle = null;
    }

    private void settleIfSuspended() {
        Runnable idle = whenIdle;
        if (idle == null) {
            return;
        }
        synchronized (busy) {
            if (!busy.isEmpty()) {
                return;
            }
            busy.notifyAll();
            idle.run();
        }
    }

    private @Nullable Runnable lendSpareThread() {
        for (Map.Entry<StoreLane, Queue<Runnable>> lane : busy.entrySet()) {
            if (!lane.getValue().isEmpty()) {
                borrower = lane.getKey();
                return lane.getValue().remove();
            }
        }
        borrower = null;
        return null;
    }

    private <T> void run(Supplier<T> work, Duration limit, Consumer<Outcome<T>> report, Consumer<T> late) {
        long began = System.nanoTime();
        Race race = new Race(Thread.currentThread());
        Runnable giveUp = () -> {
            if (race.win(interrupts)) {
                report.accept(new Outcome<>(null, noReply(limit), limit.toNanos()));
            }
        };
        Future<?> watchdog = timer.schedule(thenLog(giveUp), limit.toNanos(), NANOSECONDS);
        Outcome<T> outcome;
        try {
            outcome = new Outcome<>(work.get(), null, System.nanoTime() - began);
        } catch (Throwable e) {
            outcome = new Outcome<>(null, e, System.nanoTime() - began);
        }
        watchdog.cancel(false);
        if (race.win(false)) {
            report.accept(outcome);
        } else if (outcome.value() != null) {
            late.accept(outcome.value());
        }
    }

    /** Decides whether the work or its watchdog reports. The monitor keeps an interrupt from reaching the thread's next work. */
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

    private Runnable thenLog(Runnable task) {
        return () -> {
            task.run();
            if (!closed && !notices.isEmpty()) {
                logThread.execute(() -> notices.write(Duration.ZERO));
            }
        };
    }

    /** Runs a task that does no I/O on the timer thread. */
    public void after(long millis, Runnable task) {
        unlessClosed(() -> {
            Future<?> unused = timer.schedule(thenLog(task), millis, MILLISECONDS);
        });
    }

    /** Runs such a task again and again. Tasks of one interval share one entry in the timer. */
    public void every(long millis, Runnable task) {
        repeated.computeIfAbsent(millis, interval -> {
                    Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
                    repeat(interval, tasks);
                    return tasks;
                })
                .add(task);
    }

    private void repeat(long millis, Queue<Runnable> tasks) {
        after(millis, () -> {
            repeat(millis, tasks);
            if (whenIdle == null) {
                tasks.forEach(Runnable::run);
            }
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
        closed = true;
        log();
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
