package dev.idstarter.internal.strategy.series;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.engine.record.FormatHistory;
import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.Records;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.TagMovedException;
import dev.idstarter.internal.engine.tag.TagContext;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.Reset;
import dev.idstarter.internal.strategy.series.ScopeRows.FormatRow;
import java.time.LocalDate;
import java.util.List;

/**
 * Keeps the nodes that would ignore the scopes' formats away from a tag that has them.
 *
 * <p>Invariant: the tag's record names the table of formats before any scope chooses one, and only after the tag's marker row
 * is in that table. A new tag names it at once. A tag in use waits for the first choice, so that a rolling deploy can switch
 * {@code scope-formats} on.
 *
 * @param wanted whether this node has {@code scope-formats}
 */
record FormatTableClaim(boolean wanted, SeriesStore store, RecordStore records) {

    private static final FormatRow MARKED = new FormatRow(SeriesStore.MARKER_SCOPE, 0, List.of());

    private static CounterKey marker(TagRecord record) {
        return new CounterKey(record.tag(), Reset.NEVER, LocalDate.EPOCH, SeriesStore.MARKER_SCOPE, record.storedAs());
    }

    /** Does no I/O. */
    void requireWantedIfClaimed(TagRecord record) {
        if (record.hasScopeFormats() && !wanted) {
            throw new SetupException(
                    "Tag " + quote(record.tag())
                            + " is in use with scope-formats, so this node would ignore its scopes' formats, and could repeat IDs.",
                    "Set " + property(record.tag(), "scope-formats") + " to true.");
        }
    }

    /** Refuses a node without {@code scope-formats}, or with another table than the one that has the tag's formats. */
    void requireAdmitted(TagRecord record) {
        requireWantedIfClaimed(record);
        String table = record.notes().get(TagRecord.SCOPE_FORMATS);
        if (table != null
                && !table.equals(store.formatTable())
                && !store.format(marker(record), false).equals(MARKED)) {
            throw new SetupException(
                    "Tag " + quote(record.tag()) + " has its scopes' formats in the table " + table
                            + ", but this node has " + store.formatTable() + ", which lacks them.",
                    "Correct id-starter.jdbc.series-format-table, or copy the tag's rows while no node runs.");
        }
    }

    /** Counters without a record are those of a tag that has lost it, and may be from before {@code scope-formats}. */
    TagRecord inNewRecord(TagRecord record, IdFormat format) {
        if (!wanted) {
            return record;
        }
        List<String> printed =
                store.counters(marker(record), List.of(), null, 1).isEmpty()
                        ? List.of()
                        : List.of(FormatHistory.line(format.properties()));
        return FormatHistory.ofLines(record.tag(), printed).beforeScopeFormats(record, store.formatTable());
    }

    void writeMarker(TagRecord record) {
        store.changeFormat(marker(record), row -> MARKED);
    }

    /** Makes the record name the table, from a caller's thread, and returns it. */
    TagRecord claim(TagContext tag) {
        return tag.lane().call("record the scope-formats of tag " + quote(tag.name()), () -> {
            TagRecord claimed = Records.update(records, tag.name(), record -> {
                        if (record == null || record.hasScopeFormats()) {
                            return record;
                        }
                        if (record.isFenced()) {
                            // The tag that continues this one would not learn of the claim.
                            throw new TagMovedException(record);
                        }
                        writeMarker(record);
                        return FormatHistory.of(record).beforeScopeFormats(record, store.formatTable());
                    })
                    .orElseThrow(() -> Records.declined(tag.name()));
            requireAdmitted(claimed);
            return claimed;
        });
    }
}
