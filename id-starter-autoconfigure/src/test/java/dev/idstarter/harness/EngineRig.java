package dev.idstarter.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.Strategy;
import dev.idstarter.internal.engine.guard.TagRegistration;
import dev.idstarter.internal.engine.guard.Verifiers;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.StoreDriver;
import dev.idstarter.internal.engine.store.StoreExecutor;
import dev.idstarter.internal.engine.tag.Issuer;
import dev.idstarter.internal.format.FormatSettings;
import dev.idstarter.internal.format.IdFormat;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** The engines without Spring or a server. Their clock and timer stand still, and a test can wait for their threads. */
public class EngineRig {

    public static final Duration TIMEOUT = Duration.ofSeconds(20);

    public final MovableClock clock = MovableClock.at("2018-07-30T12:00:00Z");
    public final StoreExecutor executor;

    private final ManualTimer timer = new ManualTimer();
    private final List<Thread> threads = new ArrayList<>();

    public EngineRig() {
        this.executor = new StoreExecutor("test", TIMEOUT, clock, Duration.ofMinutes(5), this::spawn, timer, false);
    }

    /** A tag {@code t} without a date; null digits are the strategy's default. */
    public static TagSettings plain(Integer digits) {
        return settings("none", digits);
    }

    /** A tag {@code t} that has the date in its IDs and resets daily. */
    public static TagSettings daily(int digits) {
        return settings("yyyyMMdd", digits);
    }

    private static TagSettings settings(String datePattern, Integer digits) {
        IdFormat format = IdFormat.of(FormatSettings.shortForm("t", datePattern));
        return new TagSettings(
                digits == null ? format : format.withDigits(digits),
                false,
                digits == null,
                ZoneOffset.UTC,
                1,
                null,
                true);
    }

    /** Enters a tag into its store, and leaves it idle. */
    public Guard<?> enter(StoreDriver driver, Strategy strategy, TagSettings settings) {
        return TagRegistration.of(settings, strategy, new OpenStore(driver, executor, TIMEOUT), false)
                .open(null);
    }

    /** Opens a tag and lets its first reservation end. */
    public Issuer open(StoreDriver driver, Duration verifyInterval, Strategy strategy, TagSettings settings) {
        Guard<?> guard = enter(driver, strategy, settings);
        new Verifiers(verifyInterval).start(guard);
        guard.issuer().prefill();
        settle();
        return guard.issuer();
    }

    /** Makes a call on a thread of its own. */
    public <T> Future<T> start(Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        spawn(task);
        return task;
    }

    void spawn(Runnable work) {
        Thread thread = new Thread(work, "rig");
        thread.setDaemon(true);
        synchronized (threads) {
            thread.start();
            threads.add(thread);
        }
    }

    /** Moves the clock and the timer, and runs the timer's tasks that are due. */
    public void elapse(Duration time) {
        clock.advance(time);
        timer.elapse(time);
    }

    /** Lets time pass, and then the work that it has started. */
    public void elapseAndSettle(Duration time) {
        elapse(time);
        settle();
    }

    /** Waits until all calls and all work for the store have ended. */
    public void settle() {
        for (List<Thread> running = running(); !running.isEmpty(); running = running()) {
            try {
                for (Thread thread : running) {
                    thread.join();
                }
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            synchronized (threads) {
                threads.removeAll(running);
            }
        }
    }

    /** Waits until that many of the tag's calls have had to wait for the store. */
    public static void awaitWaits(Issuer ids, long calls) {
        Threads.eventually(() -> assertThat(ids.status().waits()).isEqualTo(calls));
    }

    private List<Thread> running() {
        synchronized (threads) {
            return new ArrayList<>(threads);
        }
    }
}
