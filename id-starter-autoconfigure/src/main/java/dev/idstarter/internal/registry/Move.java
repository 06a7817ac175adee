package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;
import static java.util.stream.Collectors.joining;

import dev.idstarter.internal.engine.Mark;
import dev.idstarter.internal.engine.Place;
import dev.idstarter.internal.engine.RecordStore;
import dev.idstarter.internal.engine.Store;
import dev.idstarter.internal.engine.TagRecord;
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
    private static final Mark FENCE = new Mark(LocalDate.EPOCH, 0);

    private final MovePlan plan;
    private final Registry.Surveyed target;
    private final Place to;
    private final Place from;
    private final Store sourceStore;

    Move(MovePlan plan) {
        this.plan = plan;
        this.target = plan.target;
        this.to = plan.to;
        this.from = plan.from;
        this.sourceStore = plan.sourceStore;
    }

    /** Each step is safe to repeat, to race and to interrupt. */
    void run() {
        Store store = target.store();
        String purpose = "move tag " + quote(to.tag());
        TagRecord arrived = store.atStartUp(
                purpose, () -> target.admission().enter(null, this::arriving).record());
        if (arrived.isFenced()) {
            TagRecord fenced = fence(arrived.stops());
            if (fenced != null) {
                SortedMap<LocalDate, Long> floors = plan.floors(fenced, true);
                store.atStartUp(purpose, () -> {
                    floors.forEach(target.admission().counters()::raise);
                    return open(arrived.stops(), fenced, floors);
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
        return next.noting(TagRecord.MOVED_TO, null)
                .noting(MovePlan.ARRIVAL, null)
                .noting(TagRecord.MOVING_FROM, from.toString())
                .marked(FENCE, next.stops() + 1);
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
            TagRecord next = found.noting(TagRecord.MOVING_FROM, null)
                    .noting(TagRecord.MOVED_TO, to.toString())
                    .noting(MovePlan.ARRIVAL, String.valueOf(arrival))
                    .marked(FENCE, found.stops() + 1);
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
        if (own == null || own.stops() != arrival) {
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
                    .noting(TagRecord.MOVING_FROM, null)
                    .noting(TagRecord.MOVED_FROM, from.toString())
                    .noting(TagRecord.COUNTER_ID, fenced.notes().get(TagRecord.COUNTER_ID))
                    .marked(null, arrival + 1);
            if (!floors.isEmpty()) {
                next = next.noting(
                        TagRecord.SINCE, reset().periodOf(floors.firstKey()).toString());
            }
            if (records.replace(own, next)) {
                return true;
            }
        }
        throw TagRecord.declined(to.tag());
    }
}
