package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.Raise;
import dev.idstarter.internal.engine.record.Records;
import dev.idstarter.internal.engine.record.TagPlace;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.tag.Floor;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Fences the place that a tag has left once more, if that store is restored from before the move. A node with the old
 * configuration may know nothing of the new store, so only the nodes of the new one can notice. The tag then goes
 * on above what the old place has issued meanwhile.
 */
final class FenceKeeper {

    private final Registry.Entry tag;
    private final TagPlace from;
    private final OpenStore source;
    private final StoreOpener stores;
    private final RecordedSpecs recorded;
    private final AtomicBoolean busy = new AtomicBoolean();

    /** The generation of the latest renewed fence whose counters the tag is known to stand above. */
    private volatile long passed = -1;

    FenceKeeper(Registry.Entry tag, TagPlace from, OpenStore source, StoreOpener stores, RecordedSpecs recorded) {
        this.recorded = recorded;
        this.tag = tag;
        this.from = from;
        this.source = source;
        this.stores = stores;
    }

    String store() {
        return from.store();
    }

    /** Waits for the first check only if start-up has read a record of the old place that calls for it. */
    void start(Duration interval, StoredTags atStartUp) {
        TagRecord found = atStartUp.records().get(from);
        if (found != null && (isUnfenced(found) || found.notes().containsKey(TagRecord.FENCED_AGAIN))) {
            source.atStartUp("check the fence of tag " + quote(from.tag()), this::check);
        } else {
            submit();
        }
        if (interval.toMillis() > 0) {
            source.executor().every(interval.toMillis(), this::submit);
        }
    }

    /** The old store may well be gone for good, so a failure is no outage. */
    private void submit() {
        if (busy.compareAndSet(false, true)) {
            source.checks().submit(this::check, outcome -> busy.set(false), late -> {});
        }
    }

    /** Returns whether it has renewed the fence. Runs on a store thread. */
    boolean check() {
        stores.connect(source);
        TagPlace to = tag.spec().place();
        AtomicBoolean renewed = new AtomicBoolean();
        Optional<TagRecord> record = Records.update(source.records(), from.tag(), found -> {
            renewed.set(found != null && isUnfenced(found) && !isUndoneInBothPlaces());
            return found != null && renewed.get()
                    ? Move.fenced(found, to, 0).withNote(TagRecord.FENCED_AGAIN, "true")
                    : found;
        });
        if (renewed.get()) {
            source.executor()
                    .notices()
                    .error(
                            "The " + from.store() + " store was restored from before tag " + quote(from.tag())
                                    + " moved to " + to.inWords()
                                    + ". It is fenced again. A node with the old configuration may have repeated IDs meanwhile.");
        }
        record.filter(fenced -> fenced.notes().containsKey(TagRecord.FENCED_AGAIN)
                        && fenced.names(TagRecord.MOVED_TO, to)
                        && (renewed.get() || fenced.generation() != passed))
                .ifPresent(fenced -> goOnAbove(fenced, renewed.get()));
        return renewed.get();
    }

    /** A record with at least as many moves is left alone, since the tag has then moved back. */
    private boolean isUnfenced(TagRecord found) {
        TagRecord known = tag.guard().known();
        return !found.isFenced() && found.moves() < known.moves() && known.names(TagRecord.MOVED_FROM, from);
    }

    /** A stopped tag is raised at the first check after its resume. A series that has kept its rows needs no raise. */
    private void goOnAbove(TagRecord fenced, boolean seal) {
        passed = -1;
        Guard<?> guard = tag.guard();
        if (guard.tag().gate().permit().isShut()) {
            return;
        }
        if (guard.recovery().canBeRaised() && fenced.settings().hasOneCounterAPeriod()) {
            TagSpec old = recorded.outlineOf(from.store(), fenced);
            LocalDate today = guard.tag().clock().today();
            long highest = Math.min(
                    guard.tag().capacity().highest(),
                    old.strategy()
                            .setup(old.settings(), source)
                            .recovery()
                            .highestStored(fenced, seal)
                            .getOrDefault(old.settings().reset().periodOf(today), 0L));
            Raise raise = new Raise(guard);
            if (raise.stored(today).orElse(Long.MAX_VALUE) < highest) {
                raise.above(new Floor(today, highest), "its former counter, that of " + from.inWords());
            }
        }
        passed = fenced.generation();
    }

    /** A fence would then point at a tag that the store does not have, and the move could not be made again. */
    private boolean isUndoneInBothPlaces() {
        return from.store().equals(tag.spec().store())
                && !MovePlan.isDone(source.records().record(tag.spec().tag()), from);
    }
}
