package dev.idstarter.internal.strategy.sharded;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.guard.Setup;
import dev.idstarter.internal.engine.record.FormatHistory;
import dev.idstarter.internal.engine.record.RecordedSettings;
import dev.idstarter.internal.engine.record.Records;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.record.TagSettings;
import dev.idstarter.internal.engine.store.OpenStore;
import dev.idstarter.internal.engine.store.Reading;
import dev.idstarter.internal.engine.tag.TagClock;
import dev.idstarter.internal.format.IdFormat;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out what a sharded-step tag's rows and record should be, settling what the configuration leaves to the rows. */
record ShardPlanner(TagSettings settings, @Nullable Integer shards, OpenStore store, ShardStore counterStore) {

    private static final int DEFAULT_SHARDS = 5;
    private static final int DEFAULT_DIGITS = 8;

    Setup.Plan plan(Reading<List<ShardRow>> found) {
        TagRecord record = found.record();
        List<ShardRow> rows = found.counters();
        if (record == null) {
            counterStore.inspect(settings);
        }
        int recorded = record == null ? 0 : record.settings().shards();
        int count = recorded > 0 ? recorded : !rows.isEmpty() ? rows.size() : shards != null ? shards : DEFAULT_SHARDS;
        Integer rowDigits =
                record != null ? null : agreed(rows, ShardRow::digits, settings.digits(), "digits", "seq_len");
        String rowPrefix = rows.isEmpty() && record != null
                ? FormatHistory.prefixOf(record)
                : agreed(rows, ShardRow::prefix, settings.prefix(), "prefix", "prefix");
        int storedDigits = record != null ? record.settings().digits() : rowDigits != null ? rowDigits : DEFAULT_DIGITS;
        if (settings.digits() == null && storedDigits > IdFormat.MOST_DIGITS) {
            throw layout().refused("Their seq_len is " + storedDigits + ", and the most is 18.");
        }
        IdFormat format = settings.format(rowPrefix != null ? rowPrefix : "", storedDigits);
        TagRecord base = record;
        if (base == null) {
            IdFormat earlier = rowDigits == null ? format : format.withDigits(rowDigits);
            base = TagRecord.of(settings.tag(), RecordedSettings.of(ShardedStrategy.NAME, earlier, count));
        }
        RecordedSettings own = RecordedSettings.of(ShardedStrategy.NAME, format, shards != null ? shards : count);
        TagRecord admitted = inThisTable(base.requireSameCounting(own), record == null || !rows.isEmpty());
        List<ShardRow> newRows = record == null && rows.isEmpty() ? newRows(format, count) : checked(found, count);
        return new Setup.Plan(format, own, admitted, (expected, next) -> counterStore.create(expected, next, newRows));
    }

    /** A resume on another table would make rows there, and the two sets of rows would repeat each other's numbers. */
    private TagRecord inThisTable(TagRecord record, boolean hasRows) {
        String recorded = record.notes().get(TagRecord.TABLE);
        if (hasRows) {
            return record.withNote(TagRecord.TABLE, counterStore.table());
        }
        if (recorded != null && !recorded.equals(counterStore.table())) {
            throw record.inAnotherTable(counterStore.table(), "sequence-table");
        }
        return record;
    }

    /** Inserts the rows that the record names and the store lacks, above {@code floor}. Its result is the other rows. */
    Records.Edit<List<ShardRow>> restoreLostRows(Reading<List<ShardRow>> found, LocalDate day, long floor) {
        TagRecord record = found.record();
        if (record == null) {
            throw Records.declined(settings.tag());
        }
        ShardRow model = (found.counters().isEmpty() ? unusedRows(record) : found.counters()).get(0);
        List<ShardRow> lost = IntStream.range(0, record.settings().shards())
                .filter(shard -> found.counters().stream().noneMatch(row -> row.shard() == shard))
                .mapToObj(shard -> model.sibling(shard).above(floor, day, settings.reset()))
                .toList();
        return new Records.Edit<>(
                record,
                lost.isEmpty() ? null : record,
                (expected, next) -> counterStore.create(expected, next, lost),
                found.counters());
    }

    /** The rows with which a tag of this record begins. */
    List<ShardRow> unusedRows(TagRecord record) {
        String prefix = settings.prefix() != null ? settings.prefix() : FormatHistory.prefixOf(record);
        return unusedRows(record.settings().shards(), record.settings().digits(), prefix);
    }

    private List<ShardRow> unusedRows(int count, int digits, @Nullable String prefix) {
        ShardRow first = new ShardRow(0, settings.start(), count, null, settings.start(), digits, prefix);
        return IntStream.range(0, count).mapToObj(first::sibling).toList();
    }

    /** Refuses existing rows that could repeat a number, and returns no new ones. */
    private List<ShardRow> checked(Reading<List<ShardRow>> found, int count) {
        TagRecord record = found.record();
        List<ShardRow> rows = found.counters();
        for (int shard = 0; record == null && shard < count; shard++) {
            if (rows.get(shard).shard() != shard) {
                throw layout().refused("Row " + quote(settings.tag() + "_" + shard) + " is missing.");
            }
        }
        if (record == null) {
            layout().requireDatesOnUsedRows(rows);
        }
        if (rows.isEmpty() && settings.prefix() == null && (record == null || FormatHistory.prefixOf(record) == null)) {
            throw new SetupException(
                    "The rows of tag " + quote(settings.tag())
                            + " are missing, and with them its prefix. This node may be pointed at the wrong place.",
                    "Check id-starter.jdbc.sequence-table. If the rows are really lost, set "
                            + property(settings.tag(), "prefix") + " and resume the tag.");
        }
        if (record == null || record.mark() == null) {
            layout().check(rows, today());
        }
        return List.of();
    }

    private List<ShardRow> newRows(IdFormat format, int count) {
        settings.requireCreatable(store.name());
        if (settings.start() > format.maxNumber()) {
            throw new SetupException(
                    "Tag " + quote(settings.tag()) + " starts at " + settings.start() + ", which does not fit its "
                            + format.digits() + " digits.",
                    "Lower " + property(settings.tag(), "start") + " or raise "
                            + format.names().width() + ".");
        }
        List<ShardRow> rows = unusedRows(count, format.digits(), format.prefix());
        counterStore.requireRoom(settings.tag(), rows);
        return rows;
    }

    /** The value that the rows have in a column; where they differ, the configuration must decide. */
    private <T extends Comparable<T>> @Nullable T agreed(
            List<ShardRow> rows,
            Function<ShardRow, @Nullable T> column,
            @Nullable T configured,
            String property,
            String name) {
        List<T> values = rows.stream()
                .map(column)
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .toList();
        if (values.size() > 1 && configured == null) {
            throw new SetupException(
                    "The rows of tag " + quote(settings.tag()) + " differ in " + name + ": " + quote(values.toString())
                            + ".",
                    "Make them equal, or set " + property(settings.tag(), property) + ".");
        }
        return values.isEmpty() ? null : values.get(values.size() - 1);
    }

    private ShardLayout layout() {
        return new ShardLayout(settings.tag(), settings.reset());
    }

    private LocalDate today() {
        return TagClock.of(settings, store.executor()).today();
    }
}
