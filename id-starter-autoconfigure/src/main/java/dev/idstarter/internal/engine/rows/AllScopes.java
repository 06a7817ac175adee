package dev.idstarter.internal.engine.rows;

import dev.idstarter.ParsedId;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.rows.IdColumn.Facts;
import dev.idstarter.internal.engine.rows.IdColumn.Selection;
import dev.idstarter.internal.engine.rows.IdColumn.Shape;
import dev.idstarter.internal.format.IdFormat;
import dev.idstarter.internal.format.IdPrinter;
import dev.idstarter.internal.format.Reset;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads a series' columns that have no index once for all scopes and periods, since a search for each would be too slow. */
public final class AllScopes {

    /** The last ID of one scope and period. */
    public record Last(IdPrinter printer, StoredId id) {}

    private record Counter(List<String> scope, LocalDate period) {}

    private AllScopes() {}

    /**
     * Throws {@link SetupException} for a row beyond a wide gap.
     *
     * @param unused the value of a counter that has given out nothing
     * @param highest the most that a counter can hold
     */
    public static List<Last> read(IdFormat format, List<IdColumn> columns, long unused, long highest, Duration limit) {
        LongUnaryOperator reach = RowSearch.reachWithin(highest);
        long deadline = System.nanoTime() + limit.toNanos();
        Selection all = new Selection(List.of(), List.of(), null, null, new Shape("", 0, ""), List.of(), false, 0);
        Map<Counter, Clusters> counters = new HashMap<>();
        for (IdColumn column : columns) {
            Facts facts = Objects.requireNonNull(column.facts());
            column.read(all, deadline, row -> {
                ParsedId id = ColumnReader.parse(
                        format,
                        facts,
                        row.value(),
                        row.scope().stream().anyMatch(Objects::isNull) ? List.of() : List.copyOf(row.scope()));
                List<@Nullable String> scope = id == null ? List.of() : ColumnReader.scopeOf(format, id, row);
                if (id != null && id.number() > unused && isUsable(format, scope)) {
                    LocalDate period = format.reset().periodOf(id.date().orElse(LocalDate.EPOCH));
                    counters.computeIfAbsent(
                                    new Counter(List.copyOf(scope), period),
                                    first -> new Clusters(reach.applyAsLong(unused) - unused))
                            .add(new StoredId(row.value(), id.number(), column.name()));
                }
            });
        }
        List<Last> lasts = new ArrayList<>();
        counters.forEach((counter, clusters) -> {
            IdPrinter printer = format.printer(
                    format.reset() == Reset.NEVER ? LocalDate.of(2000, 1, 1) : counter.period(), counter.scope());
            RowSearch search = new RowSearch(printer, reach, unused, limit);
            search.include(clusters);
            RowSearch.Found found = search.find(unused);
            if (found.far() != null) {
                throw new SetupException(
                        ApplicationRows.whyNotBegun(
                                printer,
                                found.highest() == null
                                        ? unused
                                        : found.highest().number(),
                                found.far()),
                        "Give that column a unique index and start again; then call continueAfter for that scope and date. Or correct the row.");
            }
            lasts.add(new Last(printer, Objects.requireNonNull(found.highest())));
        });
        return lasts;
    }

    private static boolean isUsable(IdFormat format, List<@Nullable String> scope) {
        try {
            format.requireScope(scope);
            return true;
        } catch (IllegalArgumentException noScopeOfTheTag) {
            return false;
        }
    }
}
