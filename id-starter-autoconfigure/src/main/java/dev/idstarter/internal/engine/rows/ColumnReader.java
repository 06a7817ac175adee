package dev.idstarter.internal.engine.rows;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import dev.idstarter.ParsedId;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.rows.IdColumn.Access;
import dev.idstarter.internal.engine.rows.IdColumn.Facts;
import dev.idstarter.internal.engine.rows.IdColumn.Row;
import dev.idstarter.internal.engine.rows.IdColumn.Selection;
import dev.idstarter.internal.engine.rows.IdColumn.Shape;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.IdPrinter;
import dev.idstarter.internal.format.Reset;
import java.text.Collator;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the IDs of one counter in one column, and leaves out every other value.
 *
 * @param printer gives the format, the period and the scope
 * @param deadline by {@code nanoTime}
 */
record ColumnReader(IdColumn column, Facts facts, IdPrinter printer, long deadline) {

    private static final int FIRST_PAGE = 10;
    private static final int SAMPLE = 500;

    /** Each sample begins this far above the counter, since a restart leaves a gap of one reservation or more. */
    private static final long[] SAMPLED = {1, 1_000, 10_000, 100_000, 1_000_000};

    /** Sorts after any date or number, in every collation. */
    private static final String LAST = "Z".repeat(20);

    private IdFormat format() {
        return printer.format();
    }

    /** Whether the column sorts the IDs of one day by their numbers. */
    boolean isSorted() {
        return facts.access() != Access.BY_HAND
                && !format().isScrambled()
                && (facts.numeric() || (!facts.longs() && format().digits() > 0));
    }

    /** The highest ID of the printer's day in this range, from a column that {@link #isSorted}. */
    @Nullable
    StoredId highest(long above, long most) {
        Shape like = new Shape(
                printer.head(),
                printer.toText(most).length()
                        - printer.head().length()
                        - printer.tail().length(),
                printer.tail());
        for (int limit = FIRST_PAGE; ; limit = (int) Math.min(Integer.MAX_VALUE, limit * 10L)) {
            Clusters found = new Clusters(1);
            int[] rows = {0};
            // The IDs of a former format may sort above the present one's, whatever their numbers.
            boolean[] sawPresentFormat = {false};
            read(
                    select(value(above + 1), value(most), like, List.of(), true, limit),
                    above,
                    id -> {
                        found.add(id);
                        sawPresentFormat[0] |= facts.longs() || id.id().equals(value(id.number()));
                    },
                    () -> rows[0]++);
            if (sawPresentFormat[0] || rows[0] < limit) {
                return found.highestUpTo(most);
            }
        }
    }

    /**
     * The IDs above a counter that a few look-ups find in a column that doesn't sort them: those that the counter gives
     * next, and some pages of the index.
     */
    void sample(long above, Consumer<StoredId> reader) {
        long left = format().maxNumber() - above;
        List<Long> next = LongStream.rangeClosed(1, Math.min(left, SAMPLE))
                .mapToObj(step -> above + step)
                .toList();
        if (next.isEmpty()) {
            return;
        }
        Shape like = new Shape(facts.longs() ? "" : printer.head(), 0, "");
        String last = facts.numeric() ? null : like.head() + LAST;
        lookUp(next, reader);
        read(
                select(facts.numeric() ? "0" : like.head(), last, like, List.of(), false, SAMPLE),
                above,
                reader,
                () -> {});
        for (long step : SAMPLED) {
            if (step <= left) {
                read(select(value(above + step), last, like, List.of(), false, SAMPLE), above, reader, () -> {});
            }
        }
    }

    /** Those IDs of the printer's day that have one of these numbers, of which there must be some. */
    void lookUp(List<Long> numbers, Consumer<StoredId> reader) {
        Shape like = new Shape(facts.longs() ? "" : printer.head(), 0, "");
        List<String> values = numbers.stream().map(this::value).toList();
        read(select(null, null, like, values, false, 0), Collections.min(numbers) - 1, reader, () -> {});
    }

    /** Every ID of the period above a counter. */
    void readAll(long above, Consumer<StoredId> reader) {
        String head = facts.longs() ? "" : printer.headOfPeriod();
        Shape like = new Shape(head, 0, "");
        read(
                head.isEmpty()
                        ? select(null, null, like, List.of(), false, 0)
                        : select(head, head + LAST, like, List.of(), false, 0),
                above,
                reader,
                () -> {});
    }

    private Selection select(
            @Nullable String from, @Nullable String to, Shape like, List<String> among, boolean descending, int limit) {
        List<String> unprinted = format().unprintedScope();
        List<Boolean> printed =
                format().scope().stream().map(name -> !unprinted.contains(name)).toList();
        return new Selection(printer.scope(), printed, from, to, like, among, descending, limit);
    }

    private String value(long number) {
        return facts.longs() ? Long.toString(printer.toLong(number)) : printer.toText(number);
    }

    private void read(Selection selection, long above, Consumer<StoredId> reader, Runnable eachRow) {
        Reset reset = format().reset();
        LocalDate period = reset.periodOf(printer.day());
        column.read(selection, deadline, row -> {
            eachRow.run();
            ParsedId id = parse(format(), facts, row.value(), printer.scope());
            if (id != null
                    && reset.periodOf(id.date().orElse(period)).equals(period)
                    && isOfScope(id, row)
                    && id.number() > above) {
                reader.accept(new StoredId(row.value(), id.number(), column.name()));
            }
        });
    }

    /**
     * Null if the value is no ID of the format. From a floor query, such a value is a mistake, unless the
     * format is one of several that a scope has had.
     */
    static @Nullable ParsedId parse(IdFormat format, Facts facts, String value, List<String> scope) {
        boolean byHand = facts.access() == Access.BY_HAND && !format.names().isChosen();
        try {
            return byHand
                    ? format.parseEitherForm(value)
                    : facts.longs() ? format.parseLongForm(value) : format.parse(value, scope);
        } catch (IllegalArgumentException e) {
            if (byHand && !value.isEmpty() && !value.equals("0")) {
                throw new SetupException(
                        "The floor query of tag " + quote(format.tag()) + " returned " + quote(value)
                                + ", which does not decode. " + e.getMessage(),
                        "Change " + property(format.tag(), "floor-query") + " to select only whole IDs of this tag.");
            }
            return null;
        }
    }

    /** The scope that an ID prints, with the other parts from its row. */
    static List<@Nullable String> scopeOf(IdFormat format, ParsedId id, Row row) {
        List<@Nullable String> scope = new ArrayList<>(row.scope());
        id.scope().forEach((name, value) -> scope.set(format.scope().indexOf(name), value));
        return scope;
    }

    private boolean isOfScope(ParsedId id, Row row) {
        List<@Nullable String> scope = scopeOf(format(), id, row);
        if (scope.equals(printer.scope())) {
            return true;
        }
        Collator withoutCase = Collator.getInstance(Locale.ROOT);
        withoutCase.setStrength(Collator.PRIMARY);
        if (facts.uniqueUnder() != null
                && withoutCase.equals(scope.toString(), printer.scope().toString())) {
            // The database has matched the row with this scope, so its unique index would too.
            throw new IdGenerationException("Tag " + quote(format().tag()) + " can't begin the scope "
                    + quote(String.join("/", printer.scope())) + ": " + column.name() + " has " + quote(row.value())
                    + " of the scope " + quote(String.join("/", scope))
                    + ", and its unique index can't tell the two apart under the collation " + facts.uniqueUnder()
                    + ". Use one spelling, or give the columns of that index a binary collation.");
        }
        return false;
    }
}
