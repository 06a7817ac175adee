package dev.idstarter.internal.engine.guard;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.record.FormatHistory;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.Records;
import dev.idstarter.internal.engine.record.StopMark;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.tag.Capacity;
import dev.idstarter.internal.format.IdFormat;
import java.time.LocalDate;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How stops add up, how they are worded, and how the mark gets into the record. */
final class Stops {

    private Stops() {}

    /** The higher mark, and the earlier account of what happened unless the later one is about a later period. */
    static @Nullable Loss merge(@Nullable Loss earlier, @Nullable Loss later) {
        if (earlier == null || later == null) {
            return earlier != null ? earlier : later;
        }
        boolean news = earlier.what().isEmpty()
                || (!later.what().isEmpty()
                        && later.mark().scope().equals(earlier.mark().scope())
                        && later.mark().period().isAfter(earlier.mark().period()));
        return new Loss(
                earlier.mark().orHigher(later.mark()),
                earlier.witnessed() || later.witnessed(),
                news ? later.what() : earlier.what());
    }

    static Loss raised(Loss loss, Map<LocalDate, Long> seen) {
        LocalDate period = loss.mark().period();
        return new Loss(
                loss.mark().orHigher(new StopMark(period, seen.getOrDefault(period, 0L))),
                loss.witnessed(),
                loss.what());
    }

    static String problem(IdFormat format, Loss loss) {
        String what = loss.what().isEmpty()
                ? "its counter" + format.reset().during(loss.mark().period())
                        + " or its state record was lost or set back"
                : loss.what();
        return "Tag " + quote(format.tag())
                + (loss.witnessed()
                        ? " is stopped: " + what + ", so IDs could repeat."
                        : " is stopped on this node: " + what + ". This node may be pointed at the wrong place:"
                                + " compare its database, schema, tables and key prefix with the other nodes'.")
                + " The highest number known is " + grouped(loss.mark().number()) + ".";
    }

    /** How to bring the tag back, as sentences. */
    static String advice(Guard<?> guard, Loss loss, boolean recordIsLost) {
        ScopeRecovery scopes = guard.scopes();
        String request = guard.recovery().canBeRaised()
                ? "the highest ID in your own data"
                : scopes != null && scopes.canResume(loss.mark()) ? "the tag's name" : null;
        // Only a witness writes a lost record again, and a gapless series' steps end with a restart as it is.
        boolean needsRestart = recordIsLost && !loss.witnessed() && (scopes == null || !scopes.isGapless());
        return (loss.witnessed() ? " To resume it" : " Only if the place is right and the counter is really lost")
                + (request != null
                        ? ", call the actuator endpoint idsresume with " + request + ", or do this by hand. "
                        : ", do this. ")
                + guard.resumeSteps(loss)
                + (needsRestart ? " Then restart this node, which writes the state record again." : "")
                + (recordIsLost && !loss.witnessed() ? ofFormerName(guard.known()) : "");
    }

    /** Only the records of its two names say where a renamed series keeps its counters. */
    private static String ofFormerName(TagRecord known) {
        return known.storedAs().equals(known.tag())
                ? ""
                : " If the record of its former name " + quote(known.storedAs())
                        + " is lost too, the restart begins new counters. Before the tag issues again, call"
                        + " continueAfter for each of those.";
    }

    static String findN(Capacity capacity) {
        return "Take that number or the highest in your own data, whichever is greater, and add "
                + grouped(capacity.resumeMargin()) + " to get N.";
    }

    /**
     * Writes the mark, or raises the one that is there. A restored record gets back the formats that this node knows.
     *
     * @param alsoChange is given the marked record, and returns the one to write
     * @return false if an operator has cleared the mark since it was read; the next check compares the counter itself
     */
    static boolean write(
            RecordStore records,
            TagRecord known,
            @Nullable TagRecord lastRead,
            Loss loss,
            UnaryOperator<TagRecord> alsoChange) {
        boolean firstToNotice = lastRead == null || lastRead.mark() == null || lastRead.predatesMoveOf(known);
        return Records.update(records, known.tag(), found -> {
                    TagRecord base = found == null || found.predatesMoveOf(known) ? known : found.withPeriodsOf(known);
                    StopMark stored = found == null || found.predatesMoveOf(known) ? null : found.mark();
                    if (base.isFenced() || (stored == null && !firstToNotice)) {
                        return null;
                    }
                    TagRecord next = FormatHistory.of(base)
                            .and(FormatHistory.of(known), true)
                            .writtenTo(base);
                    return alsoChange.apply(
                            stored == null
                                    ? next.withMark(loss.mark(), Math.max(base.generation(), known.generation()) + 1)
                                            .withStopCause(loss.what())
                                    : next.withMark(stored.orHigher(loss.mark()), base.generation()));
                })
                .isPresent();
    }
}
