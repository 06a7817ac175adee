package dev.idstarter.internal.sharded;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.Floor;
import dev.idstarter.internal.engine.Issuer;
import dev.idstarter.internal.engine.Opener;
import dev.idstarter.internal.engine.StopGuard;
import dev.idstarter.internal.engine.StoreLink;
import dev.idstarter.internal.engine.Strategy;
import dev.idstarter.internal.engine.TagContext;
import dev.idstarter.internal.engine.TagRecord;
import dev.idstarter.internal.engine.TagRecord.Shape;
import dev.idstarter.internal.engine.TagSettings;
import dev.idstarter.internal.engine.Verifier;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.sharded.ShardStore.Reading;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Creates, adopts or rejoins a sharded-step tag, settling what the configuration leaves to the rows. */
record ShardedOpener(
        StoreLink link,
        ShardStore store,
        Verifier<String, Supplier<Reading>> verifier,
        TagSettings settings,
        @Nullable Integer shards)
        implements Opener {

    private static final int DEFAULT_SHARDS = 5;
    private static final int DEFAULT_DIGITS = 8;

    /** What opening would write. */
    private record Plan(IdFormat format, TagRecord record, List<Row> newRows) {}

    @Override
    public IdFormat survey() {
        return plan(read()).format();
    }

    @Override
    public Issuer open(@Nullable Floor floor) {
        Plan plan = enter();
        TagRecord record = plan.record();
        int count = record.shape().shards();
        for (int shard = 0; floor != null && shard < count; shard++) {
            store.change(
                    settings.tag(),
                    shard,
                    record.stops(),
                    row -> row.above(floor.number(), floor.day(), settings.reset()));
        }
        TagContext tag = TagContext.of(settings, plan.format(), link, store.ceiling(false));
        SeenRows seen = new SeenRows(count, settings.reset());
        Shape own = Shape.of(Strategy.SHARDED_STEP, plan.format(), count);
        StopGuard guard = new StopGuard(tag.gate(), store, record, own, settings.reset(), seen::highestIn);
        Shards rows = new Shards(tag, store, guard, seen);
        // The tag may be stopped or lost already. It then starts stopped, and resumes with the other nodes.
        rows.check(() -> {}).judge().accept(this::read);
        return new ShardedIssuer(tag, rows, seen, verifier);
    }

    /** Leaves the store with the rows and a record that admits this node. */
    private Plan enter() {
        for (int tries = 0; tries < TagRecord.MOST_TRIES; tries++) {
            Reading found = read();
            Plan plan = plan(found);
            if (plan.record().equals(found.record()) || store.create(found.record(), plan.record(), plan.newRows())) {
                return plan;
            }
        }
        throw TagRecord.declined(settings.tag());
    }

    private Plan plan(Reading found) {
        TagRecord record = found.record();
        List<Row> rows = found.rows();
        if (record == null) {
            store.inspect(settings);
        }
        int recorded = record == null ? 0 : record.shape().shards();
        int count = recorded > 0 ? recorded : !rows.isEmpty() ? rows.size() : shards != null ? shards : DEFAULT_SHARDS;
        Integer rowDigits = record != null ? null : agreed(rows, Row::digits, settings.digits(), "digits", "seq_len");
        String rowPrefix = agreed(rows, Row::prefix, settings.prefix(), "prefix", "prefix");
        int storedDigits = record != null ? record.shape().digits() : rowDigits != null ? rowDigits : DEFAULT_DIGITS;
        IdFormat format = settings.format(rowPrefix != null ? rowPrefix : "", storedDigits);
        if (format.digits() > IdFormat.MOST_DIGITS) {
            throw layout().refused("Their seq_len is " + format.digits() + ", and the most is 18.");
        }
        TagRecord base = record;
        if (base == null) {
            IdFormat earlier = rowDigits == null ? format : widthOf(format, rowDigits);
            base = TagRecord.of(settings.tag(), Shape.of(Strategy.SHARDED_STEP, earlier, count));
        }
        TagRecord next = base.admitting(Shape.of(Strategy.SHARDED_STEP, format, shards != null ? shards : count));
        format = format.withWidths(next.shape().firstDigits(), next.shape().digits());
        return new Plan(
                format, next, record == null && rows.isEmpty() ? newRows(format, count) : checked(found, count));
    }

    private static IdFormat widthOf(IdFormat format, int digits) {
        return new IdFormat(
                format.tag(), format.prefix(), format.pattern(), format.reset(), digits, format.luhn(), digits, digits);
    }

    /** Refuses existing rows that could repeat a number, and returns no new ones. */
    private List<Row> checked(Reading found, int count) {
        TagRecord record = found.record();
        List<Row> rows = found.rows();
        for (int shard = 0; record == null && shard < count; shard++) {
            if (rows.get(shard).shard() != shard) {
                throw layout().refused("Row " + quote(settings.tag() + "_" + shard) + " is missing.");
            }
        }
        if (record == null) {
            layout().requireDatesOnUsedRows(rows);
        }
        if (rows.isEmpty() && settings.prefix() == null) {
            throw new SetupException(
                    "The rows of tag " + quote(settings.tag()) + " are lost, and with them its prefix.",
                    "Insert them again, each above the highest ID in your data; docs/operations.md has the steps.");
        }
        if (record == null || record.mark() == null) {
            layout().check(rows, today());
        }
        return List.of();
    }

    private List<Row> newRows(IdFormat format, int count) {
        settings.requireCreatable(link.store());
        if (settings.start() > format.maxNumber()) {
            throw new SetupException(
                    "Tag " + quote(settings.tag()) + " starts at " + settings.start() + ", which does not fit its "
                            + format.digits() + " digits.",
                    "Lower " + property(settings.tag(), "start") + " or raise " + property(settings.tag(), "digits")
                            + ".");
        }
        List<Row> rows = IntStream.range(0, count)
                .mapToObj(shard -> {
                    long first = settings.start() + shard;
                    return new Row(shard, first, count, null, first, format.digits(), format.prefix());
                })
                .toList();
        store.requireRoom(settings.tag(), rows);
        return rows;
    }

    /** The value that the rows have in a column; where they differ, the configuration must decide. */
    private <T extends Comparable<T>> @Nullable T agreed(
            List<Row> rows, Function<Row, @Nullable T> column, @Nullable T configured, String property, String name) {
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

    private Reading read() {
        return Objects.requireNonNull(store.read(List.of(settings.tag())).get(settings.tag()))
                .get();
    }

    private LocalDate today() {
        return settings.dayAt(link.clock().millis());
    }
}
