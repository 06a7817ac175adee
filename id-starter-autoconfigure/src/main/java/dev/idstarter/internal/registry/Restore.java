package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.ScopeRecovery;
import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.Records;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.tag.Capacity;
import dev.idstarter.internal.engine.tag.Floor;
import dev.idstarter.internal.engine.tag.TagClock;
import dev.idstarter.internal.format.Reset;
import java.time.LocalDate;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Lets a tag skip what it may have issued after a backup, once for each label of {@code id-starter.restored}.
 *
 * <p>Invariant: the numbers to go on from are entered into the record before any counter is raised to them, and the label
 * after all are. So nodes that race or are killed raise the counters to the same numbers, and none issues before that.
 */
final class Restore {

    private final Guard<?> guard;
    private final String tag;
    private final String label;
    private final String done;
    private final String planned;

    Restore(Guard<?> guard, String label) {
        this.guard = guard;
        this.tag = guard.tag().name();
        this.label = label;
        // A label may be longer than a note's name, and a store may compare names without case.
        this.done = TagRecord.RESTORED + "." + UUID.nameUUIDFromBytes(label.getBytes(UTF_8));
        this.planned = done + ".to";
    }

    /** Runs on a store thread, before the tag issues. */
    void run() {
        if (!guard.store().keepsRecords()) {
            warn("can't skip from here, since its store is " + guard.store().name()
                    + ". If its counter was restored too, raise it where it is kept.");
        } else if (!guard.known().notes().containsKey(done)) {
            ScopeRecovery scopes = guard.scopes();
            if (scopes != null) {
                skipInEveryScope(scopes);
            } else {
                skip();
            }
            guard.verifyResumed();
        }
    }

    private void skip() {
        RecordStore records = guard.store().records();
        String plan = Records.update(
                        records,
                        tag,
                        record -> record != null
                                        && isDue(record)
                                        && !record.notes().containsKey(planned)
                                ? withPlan(record)
                                : record)
                .map(record -> record.notes().get(planned))
                .orElse(null);
        if (plan == null) {
            return;
        }
        Reset reset = guard.tag().format().reset();
        StringJoiner skipped = new StringJoiner(" and ");
        for (String step : plan.split(" ", -1)) {
            Floor floor = parse(step);
            guard.recovery().raise(floor.day(), floor.number());
            skipped.add(grouped(floor.number()) + reset.during(reset.periodOf(floor.day())));
        }
        Records.update(records, tag, record -> record != null && isDue(record) ? finished(record) : null)
                .ifPresent(written -> warn("goes on above " + skipped + "."));
    }

    private static Floor parse(String step) {
        int equals = step.indexOf('=');
        return new Floor(LocalDate.parse(step.substring(0, equals)), Long.parseLong(step.substring(equals + 1)));
    }

    /** Where the latest skip began; null once the data check has seen to that. */
    static @Nullable Floor skippedFrom(TagRecord record) {
        String from = record.notes().get(TagRecord.RESTORED_FROM);
        return from == null ? null : parse(from);
    }

    /** The mark whose counter a restore has raised before the columns were known; null once the data check has seen to that. */
    static @Nullable StopMark clearedMark(TagRecord record) {
        String note = record.notes().get(TagRecord.RESTORED_MARK);
        if (note == null) {
            return null;
        }
        int space = note.lastIndexOf(' ');
        Floor floor = parse(note.substring(space + 1));
        return new StopMark(floor.day(), floor.number(), note.substring(0, space));
    }

    private static TagRecord withClearedMark(TagRecord record) {
        StopMark mark = record.mark();
        return mark == null
                ? record
                : record.withNote(TagRecord.RESTORED_MARK, mark.scope() + " " + mark.period() + "=" + mark.number());
    }

    /** A snowflake tag skips from the present time, which its rows can't change. */
    private TagRecord withStartOfSkip(TagRecord record, SortedMap<LocalDate, Long> highest) {
        LocalDate today = guard.tag().clock().today();
        Long from = highest.get(guard.tag().clock().reset().periodOf(today));
        return from == null || record.settings().isSnowflake()
                ? record
                : record.withNote(
                        TagRecord.RESTORED_FROM,
                        today + "=" + Math.max(from, guard.tag().capacity().unused()));
    }

    private boolean isDue(TagRecord record) {
        return !record.isFenced() && !record.notes().containsKey(done);
    }

    /** A counter that is lost, and that no node has seen, gets no plan. It skips at the first start after its resume. */
    private TagRecord withPlan(TagRecord record) {
        TagClock clock = guard.tag().clock();
        LocalDate today = clock.today();
        LocalDate current = clock.reset().periodOf(today);
        SortedMap<LocalDate, Long> highest = guard.recovery().highestStored(record, false);
        StopMark mark = record.mark();
        if (mark != null) {
            highest.putIfAbsent(current, 0L);
            highest.merge(clock.reset().periodOf(mark.period()), mark.number(), Math::max);
        }
        String plan = highest.tailMap(current).entrySet().stream()
                .map(counter -> (counter.getKey().equals(current) ? today : counter.getKey()) + "="
                        + guard.issuer()
                                .afterRestore(Math.max(
                                        counter.getValue(),
                                        guard.tag().capacity().unused())))
                .collect(joining(" "));
        return plan.isEmpty() ? record : withStartOfSkip(record, highest).withNote(planned, plan);
    }

    /** The new generation makes running nodes drop what they hold. If one has stopped the tag, that is settled too. */
    private TagRecord finished(TagRecord record) {
        return record.withNote(planned, null).withNote(done, label).withMark(null, record.generation() + 1);
    }

    private void skipInEveryScope(ScopeRecovery scopes) {
        RecordStore records = guard.store().records();
        if (scopes.isGapless()) {
            Records.update(
                    records, tag, record -> record != null && isDue(record) ? record.withNote(done, label) : null);
            warn(
                    "is gapless, and can't skip. If documents were numbered after the backup, call continueAfter with the last number of each such scope before the next one is numbered.");
            return;
        }
        boolean written = Records.update(tag, tries -> {
            TagRecord record = records.record(tag);
            if (record == null || !isDue(record) || scopes.hasLostAll(record)) {
                return new Records.Edit<>(record, null, records::replace, false);
            }
            scopes.raiseToKnown(record.mark());
            TagRecord next = guard.recovery().canBeRaised()
                    ? withStartOfSkip(record, guard.recovery().highestStored(record, false))
                    : record;
            return new Records.Edit<>(
                    record,
                    finished(withClearedMark(next))
                            .withNote(
                                    TagRecord.RESTORED_ON,
                                    guard.tag().clock().today().toString()),
                    (expected, edited) -> scopes.skipEverywhere(record, edited, Capacity.WIDEST_MARGIN),
                    true);
        });
        if (written) {
            warn("has skipped a tenth of what is left, and at most " + grouped(Capacity.WIDEST_MARGIN)
                    + " numbers, in every scope and period.");
        }
    }

    private void warn(String what) {
        guard.store()
                .executor()
                .notices()
                .warn("After the restore " + quote(label) + ", tag " + quote(tag) + " " + what);
    }
}
