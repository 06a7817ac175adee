package dev.idstarter.internal.engine.rows;

import dev.idstarter.internal.engine.rows.IdColumn.Access;
import dev.idstarter.internal.engine.rows.IdColumn.Facts;
import dev.idstarter.internal.format.IdPrinter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** One search of a tag's columns for the IDs of one counter. */
public final class RowSearch {

    private static final long WIDEST_GAP = 10_000_000;

    /**
     * What lies above a counter.
     *
     * @param highest the last ID of those that follow the counter with no wide gap
     * @param far the highest ID, if it lies beyond such a gap. It may be a stray, or of another issuer's range
     */
    public record Found(
            @Nullable StoredId highest, @Nullable StoredId far) {}

    /** One column's IDs above the counter. */
    private interface Ids {
        @Nullable
        StoredId highest(long above, long most);
    }

    private final IdPrinter printer;
    private final LongUnaryOperator reach;
    private final long counter;
    private final long deadline;
    private final List<Ids> columns = new ArrayList<>();
    /** The highest ID of a floor query. The user has chosen it, so no gap below it counts. */
    private @Nullable StoredId vouched;

    private long decoded;
    private boolean sawRowsAhead;

    /**
     * Prepares a search, with no column yet.
     *
     * @param printer gives the format, the period and the scope
     * @param reach the highest number that may follow a number without a wide gap
     * @param counter the number above which to search
     */
    public RowSearch(IdPrinter printer, LongUnaryOperator reach, long counter, Duration limit) {
        this.printer = printer;
        this.reach = reach;
        this.counter = counter;
        this.deadline = System.nanoTime() + limit.toNanos();
    }

    /** Includes every row of a column. One that doesn't sort the period's IDs is read whole. */
    public void includeAll(IdColumn column) {
        ColumnReader reader = readerOf(column);
        if (reader != null && reader.facts().access() == Access.BY_HAND) {
            reader.readAll(counter, id -> vouched = StoredId.higher(vouched, id));
        } else if (reader != null) {
            columns.add(reader.isSorted() && printer.printsWholePeriod() ? reader::highest : decode(reader));
        }
    }

    /**
     * Includes what an index shows at once, and the whole column only if that is ahead of the counter.
     *
     * @param counterNow is asked after the rows, so that other nodes' new rows are not taken to be ahead
     */
    public void includeIndexed(IdColumn column, LongSupplier counterNow) {
        ColumnReader reader = readerOf(column);
        if (reader == null || reader.facts().access() == Access.UNINDEXED) {
            return;
        }
        if (reader.facts().access() == Access.BY_HAND || (reader.isSorted() && printer.printsWholePeriod())) {
            includeAll(column);
            return;
        }
        Ids glimpse = reader.isSorted() ? reader::highest : collect(found -> reader.sample(counter, found));
        StoredId next = highestIn(List.of(glimpse), counter, reach.applyAsLong(counter));
        boolean ahead = next != null && next.number() > counterNow.getAsLong();
        sawRowsAhead |= ahead;
        columns.add(ahead ? decode(reader) : glimpse);
    }

    /** The IDs with these numbers that a column has, if an index can tell. */
    public List<StoredId> lookUp(IdColumn column, List<Long> numbers) {
        ColumnReader reader = readerOf(column);
        List<StoredId> found = new ArrayList<>();
        if (reader != null && reader.facts().access() == Access.INDEXED && !numbers.isEmpty()) {
            reader.lookUp(numbers, found::add);
        }
        return found;
    }

    /** Whether a look-up has found the rows ahead, though the search may have failed after that. */
    public boolean sawRowsAhead() {
        return sawRowsAhead;
    }

    private @Nullable ColumnReader readerOf(IdColumn column) {
        Facts facts = column.facts();
        return facts == null || !facts.tellScopeOf(printer.format())
                ? null
                : new ColumnReader(column, facts, printer, deadline);
    }

    private Ids decode(ColumnReader reader) {
        return collect(found -> reader.readAll(counter, found.andThen(id -> decoded++)));
    }

    private Ids collect(Consumer<Consumer<StoredId>> read) {
        Clusters clusters = new Clusters(reach.applyAsLong(counter) - counter);
        read.accept(clusters::add);
        return (above, most) -> clusters.highestUpTo(most);
    }

    /** Includes IDs that have been read already. */
    void include(Clusters clusters) {
        decoded += clusters.count();
        columns.add((above, most) -> clusters.highestUpTo(most));
    }

    /**
     * Follows the rows upwards until a wide gap.
     *
     * @param reserved how far the counter has come since. No gap below that counts
     */
    public Found find(long reserved) {
        long most = printer.format().maxNumber();
        StoredId top = StoredId.higher(vouched, highestIn(columns, counter, most));
        StoredId last = vouched;
        while (top != null && (last == null || last.number() < top.number())) {
            long above = last == null ? counter : last.number();
            long limit = Math.min(most, reach.applyAsLong(Math.max(above, reserved)));
            StoredId next = top.number() <= limit ? top : highestIn(columns, above, limit);
            if (next == null) {
                break;
            }
            last = next;
        }
        StoredId highest = last != null && areForeignCodes(last) ? null : last;
        return new Found(highest, highest != null && top != null && highest.number() >= top.number() ? null : top);
    }

    /** The usual {@code reach} of a counter with this highest number. A stray row alone never uses the counter up. */
    public static LongUnaryOperator reachWithin(long highest) {
        return number -> {
            long left = Math.max(0, highest - number);
            return number + Math.min(Math.min(WIDEST_GAP, highest / 10 + 1), left - left / 10);
        };
    }

    /** Codes of another key or issuer decode to numbers that are spread evenly, and would lead the counter to its end. */
    private boolean areForeignCodes(StoredId top) {
        long span = top.number() - counter;
        long left = printer.format().maxNumber() - counter;
        return printer.format().isScrambled() && span > left / 2 && decoded < span / 2;
    }

    private static @Nullable StoredId highestIn(List<Ids> columns, long above, long most) {
        StoredId highest = null;
        for (Ids ids : above < most ? columns : List.<Ids>of()) {
            highest = StoredId.higher(highest, ids.highest(above, most));
        }
        return highest != null && highest.number() > above ? highest : null;
    }
}
