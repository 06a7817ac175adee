package dev.idstarter.internal.engine;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Looks for rewinds between reservations, for all tags of one strategy and store in one round. With the interval off it
 * still looks at stopped and failing tags, which may have no other way to learn that they can go on.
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
    private final long intervalMillis;
    private final RecordStore store;
    private final Function<List<P>, Map<String, R>> read;
    private final List<Subject<P, R>> subjects = new CopyOnWriteArrayList<>();

    /**
     * Starts the rounds.
     *
     * @param read gives the readings by tag, and may leave out tags that one part of the store can't answer for
     */
    public Verifier(StoreLink link, Duration interval, RecordStore store, Function<List<P>, Map<String, R>> read) {
        this.link = link;
        this.intervalMillis = interval.toMillis();
        this.store = store;
        this.read = read;
        link.after(pause(), () -> round(0));
    }

    public void add(Subject<P, R> subject) {
        subjects.add(subject);
    }

    private long pause() {
        return intervalMillis > 0 ? intervalMillis : TROUBLE_POLL_MILLIS;
    }

    private void round(int failures) {
        List<Subject<P, R>> due = subjects.stream()
                .filter(subject -> intervalMillis > 0 || subject.isTroubled())
                .toList();
        if (due.isEmpty() && failures == 0) {
            link.after(pause(), () -> round(0));
            return;
        }
        link.attempt(() -> verify(due), outcome -> {
            Throwable failure = outcome.failure();
            link.outage().unreachable(failure);
            if (failure == null) {
                link.outage().recovered(this);
                link.after(pause() - outcome.nanos() / 1_000_000, () -> round(0));
            } else {
                link.outage().failed(this, "the check of the counters", failure);
                link.after(Outage.backoffMillis(failures + 1), () -> round(failures + 1));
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
