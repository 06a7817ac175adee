package dev.idstarter.internal.engine.rows;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.engine.rows.IdColumn.Access;
import dev.idstarter.internal.engine.rows.IdColumn.Facts;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.IdPrinter;
import dev.idstarter.internal.format.Reset;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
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
    public boolean coverEveryScope(IdFormat format) {
        List<Facts> tables =
                columns.stream().map(IdColumn::facts).filter(Objects::nonNull).toList();
        return !tables.isEmpty()
                && tables.stream().allMatch(facts -> facts.access() != Access.UNINDEXED && facts.tellScopeOf(format));
    }

    /**
     * The number after which a series' new counter goes on: that of the last row of its scope and period.
     *
     * @param unused the result if there is no such row
     * @param highest the most that the counter can hold
     */
    public long lastInNew(IdPrinter printer, long unused, long highest, Duration limit) {
        RowSearch search = new RowSearch(printer, RowSearch.reachWithin(highest), unused, limit);
        for (IdColumn column : columns) {
            Facts facts = column.facts();
            if (facts != null && facts.access() != Access.UNINDEXED) {
                search.includeAll(column);
            }
        }
        RowSearch.Found found = search.find(unused);
        long last = found.highest() == null
                ? unused
                : Math.min(highest, found.highest().number());
        if (found.far() != null) {
            throw new IdGenerationException(whyNotBegun(printer, last, found.far())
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
