package dev.idstarter.internal.engine.guard;

import dev.idstarter.internal.engine.store.CounterStore;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.store.Reservations;
import dev.idstarter.internal.engine.store.StoreExecutor.Outcome;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Looks for rewinds between reservations, for all tags of one strategy and store. Whatever the interval, it looks at
 * stopped and failing tags each second, since they may have no other way to learn that they can go on.
 *
 * <p>Invariant: {@code due} and {@code busy} are guarded by this object's monitor. One round runs at a time, with its
 * retries, and tags that fall due meanwhile follow it.
 *
 * @param <C> the counters, as the store reads them
 */
final class Verifier<C> {

    private static final long TROUBLE_POLL_MILLIS = 1000;

    /** A round has one timeout, so it takes no more tags than a distant store can answer for in that time. */
    private static final int TAGS_PER_ROUND = 250;

    private final OpenStore store;
    private final CounterStore<C> counterStore;
    private final Reservations rounds;
    private final Queue<Guard<C>> guards = new ConcurrentLinkedQueue<>();
    private final Set<Guard<C>> due = new LinkedHashSet<>();
    private boolean busy;

    /** Starts the rounds. */
    Verifier(OpenStore store, CounterStore<C> counterStore, Duration interval) {
        this.store = store;
        this.counterStore = counterStore;
        this.rounds = new Reservations("the check of the counters", store.executor());
        if (interval.toMillis() > 0) {
            store.executor().every(interval.toMillis(), () -> check(List.copyOf(guards)));
        }
        store.executor()
                .every(
                        TROUBLE_POLL_MILLIS,
                        () -> check(guards.stream().filter(Guard::isTroubled).toList()));
    }

    void add(Guard<C> guard) {
        guards.add(guard);
    }

    private void check(List<Guard<C>> tags) {
        synchronized (this) {
            due.addAll(tags);
            if (busy) {
                return;
            }
            busy = true;
        }
        round();
    }

    private synchronized List<Guard<C>> takeDue() {
        List<Guard<C>> taken = due.stream().limit(TAGS_PER_ROUND).toList();
        taken.forEach(due::remove);
        busy = !taken.isEmpty();
        return taken;
    }

    private void round() {
        List<Guard<C>> taken = takeDue();
        if (taken.isEmpty()) {
            return;
        }
        Queue<Guard<C>> unchecked = new ConcurrentLinkedQueue<>(taken);
        Consumer<Outcome<Boolean>> report = outcome -> {
            Throwable failure = outcome.failure();
            if (failure == null) {
                rounds.record(outcome);
                round();
                return;
            }
            unchecked.forEach(guard -> guard.tag().reservations().checked(failure));
            checkAllAgain(unchecked.peek());
            store.executor().after(rounds.record(outcome), this::round);
        };
        store.checks().submit(() -> verify(taken, unchecked), report, late -> {});
    }

    /** The tag at which a round has failed comes last from now on, so that it can't keep a stop from the others. */
    private synchronized void checkAllAgain(@Nullable Guard<C> failed) {
        if (failed != null) {
            guards.remove(failed);
            guards.add(failed);
            due.remove(failed);
        }
        due.addAll(guards);
    }

    private boolean verify(List<Guard<C>> tags, Queue<Guard<C>> unchecked) {
        List<Guard.Check<C>> checks = tags.stream().map(Guard::check).toList();
        Map<String, Supplier<Reading<C>>> readings =
                counterStore.read(checks.stream().map(Guard.Check::probe).toList(), false);
        RuntimeException failure = null;
        for (int i = 0; i < checks.size(); i++) {
            Supplier<Reading<C>> reading = readings.get(checks.get(i).probe().tag());
            try {
                if (reading != null) {
                    checks.get(i).onReading().accept(reading);
                    unchecked.remove(tags.get(i));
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
