package dev.idstarter.internal.registry;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.ParsedId;
import dev.idstarter.internal.engine.guard.Guard;
import dev.idstarter.internal.engine.guard.ScopeRecovery;
import dev.idstarter.internal.engine.record.Loss;
import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.Records;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.tag.TagContext;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The resume of a series that is gapless or has a scope. Its counters are raised to what is known of them, and then all
 * skip the margin, since a restore sets back those that no node is watching too.
 *
 * @param named the highest ID in the operator's data; null if none was given
 */
record ScopedResume(
        Guard<?> guard, ScopeRecovery scopes, @Nullable ParsedId named, long margin) {

    /** Why the tag can't be resumed like this; null if it can. */
    @Nullable
    String refusal(TagRecord record, Loss stop) {
        TagContext tag = guard.tag();
        if (named != null && !tag.format().unprintedScope().isEmpty()) {
            return "Its IDs don't print " + tag.format().unprintedScope()
                    + ", so highestId names no counter. Call continueAfter in that scope, and leave highestId out.";
        }
        boolean lostAll =
                tag.lane().call("read the counters of tag " + quote(tag.name()), () -> scopes.hasLostAll(record));
        if (lostAll && !guard.rows().coverEveryScope(tag.format(), scopes.hasScopeFormats())) {
            return "Its counters are lost, and no indexed column with @GeneratedSequence can stand in for them. Do this instead. "
                    + guard.resumeSteps(stop);
        }
        return null;
    }

    /** The application's rows are read on the calling thread, and before any counter is created. */
    void apply(TagRecord planned) {
        TagContext tag = guard.tag();
        String purpose = "resume tag " + quote(tag.name());
        scopes.raiseAboveRows(guard.rows(), planned.mark(), false);
        if (named != null) {
            List<String> scope = tag.format().scope().stream()
                    .map(name -> Objects.requireNonNull(named.scope().get(name)))
                    .toList();
            LocalDate day = named.date().orElse(tag.clock().today());
            long last = scopes.lastInRows(scope, day, named.number());
            tag.lane().call(purpose, () -> {
                scopes.raise(tag.format().printer(day, scope), last);
                return true;
            });
        }
        tag.lane().call(purpose, () -> {
            clearMark(planned);
            return true;
        });
    }

    /** Runs on a store thread. Only the write that clears the mark skips, so a retry does not skip again. */
    private void clearMark(TagRecord planned) {
        String tag = guard.tag().name();
        RecordStore records = guard.store().records();
        Records.update(tag, tries -> {
            TagRecord record = Objects.requireNonNullElse(records.record(tag), guard.known())
                    .requireInPlace();
            if (record.mark() == null && record.generation() > planned.generation()) {
                return new Records.Edit<>(record, null, records::replace, true);
            }
            scopes.raiseToKnown(record.mark());
            scopes.acceptLoss(record);
            return new Records.Edit<>(
                    record,
                    record.withMark(null, record.generation() + 1),
                    margin == 0 ? records::replace : (expected, next) -> scopes.skipEverywhere(record, next, margin),
                    true);
        });
        guard.verifyResumed();
    }
}
