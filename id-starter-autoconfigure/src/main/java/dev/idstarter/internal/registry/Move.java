package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;
import static java.util.stream.Collectors.joining;

import dev.idstarter.internal.engine.record.FormatHistory;
import dev.idstarter.internal.engine.record.Records;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagPlace;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Lets a tag continue another: in another store, under another name, or both.
 *
 * <p>Invariant: the target's record is fenced as arriving before the source's is fenced, the source's counters are read
 * after that, and the target is opened only if its record still has the generation with which it arrived. Every fence
 * raises the generation. So of two places at most one reserves, however moves in either direction race or are cut short,
 * and it begins above all that the other has given out.
 */
final class Move {

    private static final Log LOG = LogFactory.getLog(Move.class);

    /** A fence is also a stop mark, so that a reservation is declined by the record's own row. */
    private static final StopMark FENCE = new StopMark(LocalDate.EPOCH, 0);

    private final MovePlan plan;
    private final Registry.Surveyed target;
    private final TagPlace to;
    private final TagPlace from;
    private final Reset reset;

    Move(MovePlan plan) {
        this.plan = plan;
        this.target = plan.target;
        this.to = plan.to;
        this.from = plan.from;
        this.reset = target.spec().settings().reset();
    }

    /** Each step is safe to repeat, to race and to interrupt. */
    void run() {
        OpenStore store = target.store();
        String purpose = "move tag " + quote(to.tag());
        TagRecord arrived = store.atStartUp(
                purpose,
                () -> target.registration().register(null, this::arriving).record());
        TagRecord fenced = arrived.isFenced() ? fence(arrived.generation()).orElse(null) : null;
        if (fenced != null) {
            plan.requireSameOrApart(plan.pastWith(arrived, fenced));
            SortedMap<LocalDate, Long> floors = plan.floors(fenced, true);
            store.atStartUp(purpose, () -> {
                floors.forEach((day, number) -> raise(arrived, day, number));
                return Records.update(
                        store.records(),
                        to.tag(),
                        own -> isStillArriving(own, arrived.generation())
                                ? opened(Objects.requireNonNull(own), fenced, floors)
                                : null);
            });
            LOG.info("Tag " + quote(to.tag()) + " continues " + from.inWords() + ", which is now fenced."
                    + floors.entrySet().stream()
                            .map(floor -> " It goes on above " + grouped(floor.getValue())
                                    + reset.during(reset.periodOf(floor.getKey())) + ".")
                            .collect(joining()));
        }
        target.registration().forget();
    }

    /** A series compares a counter with the application's rows when it creates it, so a move creates none without need. */
    private void raise(TagRecord arrived, LocalDate day, long number) {
        if (!target.spec().strategy().numbersOtherDays()
                || number >= target.spec().settings().start()
                || arrived.hasOpened(reset.periodOf(day))) {
            target.registration().setup().recovery().raise(day, number);
        }
    }

    private TagRecord arriving(@Nullable TagRecord found, TagRecord next) {
        if (MovePlan.isDone(found, from)) {
            return next;
        }
        // A move that is cut short may be turned back, and the way back then reads from this record where the rows are.
        TagRecord told = plan.keepsRows ? next.withRowsOf(plan.sourceRecord) : next;
        if (next.names(TagRecord.MOVING_FROM, from)) {
            return told;
        }
        plan.requireMayArrive(found);
        return told.withNote(TagRecord.MOVED_TO, null)
                .withNote(MovePlan.ARRIVAL, null)
                .withNote(TagRecord.FENCED_AGAIN, null)
                .withNote(TagRecord.MOVING_FROM, from.toString())
                .withMark(FENCE, next.generation() + 1);
    }

    /** Returns the source's fenced record; empty if another node has finished the move. */
    private Optional<TagRecord> fence(long arrival) {
        OpenStore source = plan.sourceStore;
        Records.Write write = (expected, next) -> source.atStartUp(
                "fence tag " + quote(from.tag()), () -> source.records().replace(expected, next));
        return Records.update(from.tag(), tries -> {
            TagRecord found = MovePlan.record(source, from);
            // After the source, so that a node which was paused here can't fence a tag that has moved back since.
            if (!isStillArriving(MovePlan.record(target.store(), to), arrival)) {
                return new Records.Edit<>(found, null, write, Optional.<TagRecord>empty());
            }
            if (found == null) {
                throw plan.refusal("its record has gone", "Restore it, and start again.");
            }
            if (found.names(TagRecord.MOVED_TO, to)) {
                return new Records.Edit<>(found, null, write, Optional.of(found));
            }
            plan.requireMayLeave(found);
            TagRecord next = fenced(found, to, arrival);
            return new Records.Edit<>(found, next, write, Optional.of(next));
        });
    }

    static TagRecord fenced(TagRecord source, TagPlace to, long arrival) {
        return source.withNote(TagRecord.MOVING_FROM, null)
                .withNote(TagRecord.MOVED_TO, to.toString())
                .withNote(MovePlan.ARRIVAL, String.valueOf(arrival))
                .withMark(FENCE, source.generation() + 1);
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

    private TagRecord opened(TagRecord own, TagRecord fenced, SortedMap<LocalDate, Long> floors) {
        // A source that was never opened has none.
        String counterId = (fenced.notes().containsKey(TagRecord.COUNTER_ID) ? fenced : own)
                .notes()
                .get(TagRecord.COUNTER_ID);
        TagRecord next = plan.pastWith(own, fenced)
                .and(FormatHistory.of(own), true)
                .writtenTo(own)
                .withNote(TagRecord.MOVING_FROM, null)
                .withMoveFrom(from, fenced, to)
                .withRestoresOf(fenced)
                .withNote(TagRecord.MOVES, String.valueOf(Math.max(own.moves(), fenced.moves()) + 1))
                .withNote(TagRecord.COUNTER_ID, counterId)
                .withMark(null, own.generation() + 1);
        if (plan.keepsRows) {
            return next.withRowsOf(fenced);
        }
        LocalDate known = plan.firstDayKnown(fenced, floors);
        LocalDate first = known.isAfter(fenced.since()) ? known : fenced.since();
        return next.withNote(TagRecord.RESTORED_MARK, null).withSince(reset.periodOf(first));
    }
}
