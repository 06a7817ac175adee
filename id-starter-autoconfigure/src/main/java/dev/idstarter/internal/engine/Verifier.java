package dev.idstarter.internal.engine;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Looks for rewinds between reservations, for all tags of one strategy and store in one round. Whatever the interval,
 * it looks at stopped and failing tags each second, since they may have no other way to learn that they can go on.
 *
 * @param <P> what to read for a tag
 * @param <R> what was read
 */
public final class Verifier<P, R> {

    private static final long TROUBLE_POLL_MILLIS = 1000;

    /** One tag's part in a round. The judge remembers what the tag had seen before the store was asked. */
    public record Check<P, R>(String tag, P probe, Consumer<R> judge) {}

    /** A tag that takes part. */
    public interface Subject<P, R> {
        boolean isTroubled();

        Check<P, R> check();
    }

    private final StoreLink link;
    private final RecordStore store;
    private final Function<List<P>, Map<String, R>> read;
    private final List<Subject<P, R>> subjects = new CopyOnWriteArrayList<>();
    private boolean busy;
    private boolean allDue;

    /**
     * Starts the rounds.
     *
     * @param read gives the readings by tag, and may leave out tags that one part of the store can't answer for
     */
    public Verifier(StoreLink link, Duration interval, RecordStore store, Function<List<P>, Map<String, R>> read) {
        this.link = link;
        this.store = store;
        this.read = read;
        if (interval.toMillis() > 0) {
            every(interval.toMillis(), true);
        }
        every(TROUBLE_POLL_MILLIS, false);
    }

    public void add(Subject<P, R> subject) {
        subjects.add(subject);
    }

    private void every(long millis, boolean all) {
        link.after(millis, () -> {
            every(millis, all);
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
        List<Subject<P, R>> due =
                subjects.stream().filter(subject -> all || subject.isTroubled()).toList();
        if (due.isEmpty()) {
            end();
            return;
        }
        link.attempt(() -> verify(due), outcome -> {
            Throwable failure = outcome.failure();
            link.outage().checked(this, failure);
            if (failure == null) {
                link.outage().recovered(this);
                end();
            } else {
                link.outage().failed(this, "the check of the counters", failure, outcome.nanos());
                link.after(Outage.pauseMillis(failures + 1, outcome.nanos()), () -> round(failures + 1));
            }
        });
    }

    private boolean verify(List<Subject<P, R>> due) {
        List<Check<P, R>> checks = due.stream().map(Subject::check).toList();
        Map<String, R> readings = read.apply(checks.stream().map(Check::probe).toList());
        RuntimeException failure = null;
        for (Check<P, R> check : checks) {
            R reading = readings.get(check.tag());
            try {
                if (reading != null) {
                    check.judge().accept(reading);
                }
            } catch (RuntimeException e) {
                // A mark that can't be written must not keep the other tags from being stopped.
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
        link.clock().storeSays(store.time());
        return true;
    }
}
