package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;
import static java.util.stream.Collectors.joining;

import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagPlace;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.util.SortedMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Lets a tag continue another: in another store, under another name, or both.
 *
 * <p>Invariant: the target's record is fenced as arriving before the source's is fenced, the source's counters are read
 * after that, and the target is opened only if its record still has the count of stops with which it arrived. Every fence
 * raises that count. So of two places at most one reserves, however moves in either direction race or are cut short, and
 * it begins above all that the other has given out.
 */
final class Move {

    private static final Log LOG = LogFactory.getLog(Move.class);

    /** A fence is also a stop mark, so that a reservation is declined by the record's own row. */
    private static final StopMark FENCE = new StopMark(LocalDate.EPOCH, 0);

    private final MovePlan plan;
    private final Registry.Surveyed target;
    private final TagPlace to;
    private final TagPlace from;
    private final OpenStore sourceStore;

    Move(MovePlan plan) {
        this.plan = plan;
        this.target = plan.target;
        this.to = plan.to;
        this.from = plan.from;
        this.sourceStore = plan.sourceStore;
    }

    /** Each step is safe to repeat, to race and to interrupt. */
    void run() {
        OpenStore store = target.store();
        String purpose = "move tag " + quote(to.tag());
        TagRecord arrived = store.atStartUp(
                purpose, () -> target.admission().enter(null, this::arriving).record());
        if (arrived.isFenced()) {
            TagRecord fenced = fence(arrived.generation());
            if (fenced != null) {
                SortedMap<LocalDate, Long> floors = plan.floors(fenced, true);
                store.atStartUp(purpose, () -> {
                    floors.forEach(target.admission().counters()::raise);
                    return open(arrived.generation(), fenced, floors);
                });
                LOG.info("Tag " + quote(to.tag()) + " continues " + from.inWords() + ", which is now fenced."
                        + floors.entrySet().stream()
                                .map(floor -> " It goes on above " + grouped(floor.getValue())
                                        + reset().during(reset().periodOf(floor.getKey())) + ".")
                                .collect(joining()));
            }
        }
        target.admission().forget();
    }

    private Reset reset() {
        return target.spec().settings().reset();
    }

    private TagRecord arriving(@Nullable TagRecord found, TagRecord next) {
        if (MovePlan.isDone(found, from) || MovePlan.names(next, TagRecord.MOVING_FROM, from)) {
            return next;
        }
        plan.requireMayArrive(found);
        return next.withNote(TagRecord.MOVED_TO, null)
                .withNote(MovePlan.ARRIVAL, null)
                .withNote(TagRecord.MOVING_FROM, from.toString())
                .withMark(FENCE, next.generation() + 1);
    }

    /** Returns the source's fenced record; null if another node has finished the move. */
    private @Nullable TagRecord fence(long arrival) {
        for (int tries = 0; tries < TagRecord.MOST_TRIES; tries++) {
            TagRecord found = MovePlan.record(sourceStore, from);
            // After the source, so that a node which was paused here can't fence a tag that has moved back since.
            if (!isStillArriving(MovePlan.record(target.store(), to), arrival)) {
                return null;
            }
            if (found == null) {
                throw plan.refusal("its record has gone", "Restore it, and start again.");
            }
            if (MovePlan.names(found, TagRecord.MOVED_TO, to)) {
                return found;
            }
            plan.requireMayLeave(found);
            TagRecord next = found.withNote(TagRecord.MOVING_FROM, null)
                    .withNote(TagRecord.MOVED_TO, to.toString())
                    .withNote(MovePlan.ARRIVAL, String.valueOf(arrival))
                    .withMark(FENCE, found.generation() + 1);
            if (sourceStore.atStartUp(
                    "fence tag " + quote(from.tag()),
                    () -> sourceStore.records().replace(found, next))) {
                return next;
            }
        }
        throw TagRecord.declined(from.tag());
    }

    private boolean isStillArriving(@Nullable TagRecord own, long arrival) {
        if (MovePlan.isDone(own, from)) {
            return false;
        }
        if (own == null || own.generation() != arrival) {
            throw plan.refusal("another node is moving it elsewhere", "Give all nodes the same configuration.");
        }
        return true;
    }

    private boolean open(long arrival, TagRecord fenced, SortedMap<LocalDate, Long> floors) {
        RecordStore records = target.store().records();
        for (int tries = 0; tries < TagRecord.MOST_TRIES; tries++) {
            TagRecord own = records.record(to.tag());
            if (!isStillArriving(own, arrival) || own == null) {
                return true;
            }
            TagRecord next = own;
            for (String prefix : fenced.prefixes()) {
                next = next.withPrefix(prefix);
            }
            next = next.withPrefix(target.found().format().prefix())
                    .withNote(TagRecord.MOVING_FROM, null)
                    .withNote(TagRecord.MOVED_FROM, from.toString())
                    .withNote(TagRecord.COUNTER_ID, fenced.notes().get(TagRecord.COUNTER_ID))
                    .withMark(null, arrival + 1);
            if (!floors.isEmpty()) {
                next = next.withNote(
                        TagRecord.SINCE, reset().periodOf(floors.firstKey()).toString());
            }
            if (records.replace(own, next)) {
                return true;
            }
        }
        throw TagRecord.declined(to.tag());
    }
}
