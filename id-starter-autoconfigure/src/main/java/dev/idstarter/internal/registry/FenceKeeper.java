package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.record.Records;
import dev.idstarter.internal.engine.record.TagPlace;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.OpenStore;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Fences the place that a tag has left once more, if that store is restored from before the move. A node with the old
 * configuration may know nothing of the new store, so only the nodes of the new one can notice.
 */
final class FenceKeeper {

    private final Registry.Entry tag;
    private final TagPlace from;
    private final OpenStore source;
    private final StoreOpener stores;
    private final AtomicBoolean busy = new AtomicBoolean();

    FenceKeeper(Registry.Entry tag, TagPlace from, OpenStore source, StoreOpener stores) {
        this.tag = tag;
        this.from = from;
        this.source = source;
        this.stores = stores;
    }

    String store() {
        return from.store();
    }

    void start(Duration interval) {
        submit();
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

    /** Leaves a record with at least as many moves alone, since the tag has then moved back. Runs on a store thread. */
    boolean check() {
        stores.connect(source);
        TagPlace to = tag.spec().place();
        TagRecord known = tag.guard().known();
        Optional<TagRecord> fenced = Records.update(
                source.records(),
                from.tag(),
                found -> found == null
                                || found.isFenced()
                                || found.moves() >= known.moves()
                                || !known.names(TagRecord.MOVED_FROM, from)
                        ? null
                        : Move.fenced(found, to, 0).withNote(TagRecord.FENCED_AGAIN, "true"));
        fenced.ifPresent(record -> source.executor()
                .notices()
                .error("The " + from.store() + " store was restored from before tag " + quote(from.tag()) + " moved to "
                        + to.inWords()
                        + ". It is fenced again. A node with the old configuration may have repeated IDs meanwhile."));
        return fenced.isPresent();
    }
}
