package dev.idstarter.internal.engine.rows;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.rows.IdColumn.Access;
import dev.idstarter.internal.engine.rows.IdColumn.Facts;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.IdPrinter;
import dev.idstarter.internal.format.Reset;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;

/** The columns that are known to hold one tag's IDs. More may be added while the application starts. */
public final class ApplicationRows {

    private final List<IdColumn> columns = new CopyOnWriteArrayList<>();

    public void add(IdColumn column) {
        columns.add(column);
    }

    public List<IdColumn> columns() {
        return List.copyOf(columns);
    }

    public boolean isEmpty() {
        return columns.isEmpty();
    }

    /** Whether {@link #lastInNew} reads the whole of every column, and there is one. */
    public boolean coverEveryScope(IdFormat format, boolean scopeFormats) {
        List<Facts> tables =
                columns.stream().map(IdColumn::facts).filter(Objects::nonNull).toList();
        return !tables.isEmpty()
                && tables.stream()
                        .allMatch(
                                facts -> facts.access() != Access.UNINDEXED && facts.tellScopeOf(format, scopeFormats));
    }

    /**
     * Follows the rows of one series' counter upwards until a wide gap.
     *
     * @param printers one for each format in which the counter may have IDs. They may have taken turns
     * @param ceiling the most that the counter's column can hold
     */
    public RowSearch.Found above(long counter, List<IdPrinter> printers, long ceiling, Duration limit) {
        return above(counter, counter, printers, ceiling, limit);
    }

    /** No gap below {@code vouched} counts. */
    private RowSearch.Found above(long counter, long vouched, List<IdPrinter> printers, long ceiling, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        StoredId highest = null;
        StoredId far = null;
        // Until each format has been searched above the highest ID of all.
        for (int turn = 0, left = printers.size(); left > 0; turn++, left--) {
            IdPrinter printer = printers.get(turn % printers.size());
            long last = highest == null ? counter : highest.number();
            RowSearch search = new RowSearch(
                    printer,
                    RowSearch.reachWithin(Math.min(ceiling, printer.format().maxNumber())),
                    last,
                    Duration.ofNanos(deadline - System.nanoTime()));
            for (IdColumn column : last < printer.format().maxNumber() ? columns : List.<IdColumn>of()) {
                Facts facts = column.facts();
                if (facts != null && facts.access() != Access.UNINDEXED) {
                    search.includeAll(column);
                }
            }
            RowSearch.Found found = search.find(Math.max(last, vouched));
            if (found.highest() != null) {
                highest = found.highest();
                far = null;
                left = printers.size();
            }
            far = StoredId.higher(far, found.far());
        }
        return new RowSearch.Found(highest, far);
    }

    /**
     * The number after which a series' new counter goes on: that of the last row of its scope and period.
     *
     * @param printers as for {@link #above}, the present one first
     * @param unused the result if there is no such row
     * @param vouched the number that the application has named as the last, if any. It settles a wide gap on either side
     */
    public long lastInNew(List<IdPrinter> printers, long unused, OptionalLong vouched, long ceiling, Duration limit) {
        IdPrinter printer = printers.get(0);
        RowSearch.Found found = above(unused, vouched.orElse(unused), printers, ceiling, limit);
        long last = found.highest() == null
                ? unused
                : Math.min(ceiling, found.highest().number());
        if (found.far() != null && vouched.isEmpty()) {
            throw new FarRowException(whyNotBegun(printer, last, found.far())
                    + " If that row is a document of this series, call continueAfter("
                    + found.far().number()
                    + ") for that scope and date. If not, correct the row, or set "
                    + property(printer.format().tag(), "check-data") + " to false.");
        }
        return last;
    }

    static String whyNotBegun(IdPrinter printer, long last, StoredId far) {
        Reset reset = printer.format().reset();
        return "Tag " + quote(printer.format().tag()) + " has no counter yet"
                + (printer.scope().isEmpty() ? "" : " in scope " + quote(String.join("/", printer.scope())))
                + reset.during(reset.periodOf(printer.day())) + ", and would go on after " + grouped(last) + ", but "
                + far + " lies far above that.";
    }
}
