package dev.idstarter.internal.engine.guard;

import dev.idstarter.internal.engine.store.CounterStore;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.Outage;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.store.StoreExecutor;
import dev.idstarter.internal.engine.store.StoreExecutor.Outcome;
import dev.idstarter.internal.engine.store.ThreadShare;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Looks for rewinds between reservations, for all tags of one strategy and store in one round. Whatever the interval,
 * it looks at stopped and failing tags each second, since they may have no other way to learn that they can go on.
 *
 * @param <C> the counters, as the store reads them
 */
public final class Verifier<C> {

    private static final long TROUBLE_POLL_MILLIS = 1000;

    private final OpenStore store;
    private final StoreExecutor executor;
    private final CounterStore<C> counters;
    private final ThreadShare threads;
    private final Queue<Guard<C>> guards = new ConcurrentLinkedQueue<>();
    private boolean busy;
    private boolean allDue;

    /** Starts the rounds. */
    public Verifier(OpenStore store, CounterStore<C> counters, ThreadShare threads, Duration interval) {
        this.store = store;
        this.executor = store.executor();
        this.counters = counters;
        this.threads = threads;
        if (interval.toMillis() > 0) {
            every(interval.toMillis(), true);
        }
        every(TROUBLE_POLL_MILLIS, false);
    }

    void add(Guard<C> guard) {
        guards.add(guard);
    }

    private void every(long millis, boolean all) {
        executor.every(millis, () -> {
            if (mayBegin(all)) {
                round(0);
            }
        });
    }

    /** One round runs at a time, with its retries. A round of all tags that falls due meanwhile follows it. */
    private synchronized boolean mayBegin(boolean all) {
        boolean idle = !busy;
        busy = true;
        allDue |= all;
        return idle;
    }

    private synchronized boolean takeAllDue() {
        boolean all = allDue;
        allDue = false;
        return all;
    }

    private void end() {
        synchronized (this) {
            busy = allDue;
            if (!busy) {
                return;
            }
        }
        round(0);
    }

    private void round(int failures) {
        boolean all = takeAllDue() || failures > 0;
        List<Guard<C>> due =
                guards.stream().filter(guard -> all || guard.isTroubled()).toList();
        if (due.isEmpty()) {
            end();
            return;
        }
        Set<Guard<C>> unchecked = ConcurrentHashMap.newKeySet();
        unchecked.addAll(due);
        Consumer<Outcome<Boolean>> report = outcome -> {
            Throwable failure = outcome.failure();
            if (failure == null) {
                executor.outage().recovered(this);
                end();
            } else {
                unchecked.forEach(guard -> guard.tag().reservations().checked(failure));
                sendBack(due, unchecked);
                executor.outage().failed(this, "the check of the counters", failure, outcome.nanos());
                executor.after(Outage.pauseMillis(failures + 1, outcome.nanos()), () -> round(failures + 1));
            }
        };
        threads.attempt(() -> verify(due, unchecked), executor.timeout(), report, late -> {});
    }

    /** The next round begins behind the tag at which this one failed, so that it can't keep a stop from the others. */
    private void sendBack(List<Guard<C>> due, Set<Guard<C>> unchecked) {
        for (Guard<C> guard : due) {
            guards.remove(guard);
            guards.add(guard);
            if (unchecked.contains(guard)) {
                return;
            }
        }
    }

    private boolean verify(List<Guard<C>> due, Set<Guard<C>> unchecked) {
        List<Guard.Check<C>> checks = due.stream().map(Guard::check).toList();
        Map<String, Supplier<Reading<C>>> readings =
                counters.read(checks.stream().map(Guard.Check::probe).toList(), false);
        RuntimeException failure = null;
        for (int i = 0; i < checks.size(); i++) {
            Supplier<Reading<C>> reading = readings.get(checks.get(i).probe().tag());
            try {
                if (reading != null) {
                    checks.get(i).judge().accept(reading);
                    unchecked.remove(due.get(i));
                }
            } catch (RuntimeException e) {
                // A mark that can't be written must not keep the other tags from being stopped.
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
        store.readClock();
        return true;
    }
}
