package dev.idstarter.internal.columns;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.engine.rows.IdColumn;
import dev.idstarter.internal.registry.DataCheck;
import dev.idstarter.internal.registry.Registry;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Hands the columns that the persistence frameworks have mapped to their tags' data checks, each once.
 *
 * <p>Invariant: {@code checked} is guarded by this object's monitor, and has a column only after its check has passed.
 */
public final class EntityColumns {

    private final Supplier<Registry> registry;
    private final Supplier<@Nullable DataSource> primary;
    private final List<Supplier<List<MappedColumn>>> mappings = new CopyOnWriteArrayList<>();
    private final Set<MappedColumn> checked = new HashSet<>();

    /** The beans are looked up only at the first check, since they wait for the database's initialization. */
    public EntityColumns(Supplier<Registry> registry, Supplier<@Nullable DataSource> primary) {
        this.registry = registry;
        this.primary = primary;
    }

    /** Adds a framework's mapping, which may have more columns each time that it is asked. */
    public void add(Supplier<List<MappedColumn>> mapping) {
        mappings.add(mapping);
    }

    /** Checks the columns that have not been, as far as their tags are open. */
    public void check() {
        // Outside the monitor, since a look-up of a bean may wait for a thread that is about to take an ID.
        List<MappedColumn> mapped = mappings.stream()
                .flatMap(mapping -> mapping.get().stream())
                .distinct()
                .toList();
        if (!mapped.isEmpty()) {
            check(mapped, registry.get(), primary.get());
        }
    }

    /** Checks every column, for tags that have been opened anew. */
    public void checkAgain() {
        synchronized (this) {
            checked.clear();
        }
        check();
    }

    private synchronized void check(List<MappedColumn> mapped, Registry tags, @Nullable DataSource usual) {
        mapped.stream()
                .filter(column -> !checked.contains(column) && (column.source() != null || usual != null))
                .collect(Collectors.groupingBy(MappedColumn::tag, TreeMap::new, Collectors.toList()))
                .forEach((tag, columns) -> {
                    DataCheck check = tags.dataCheck(tag);
                    if (check != null) {
                        check.add(columns.stream()
                                .flatMap(column -> Stream.ofNullable(searched(
                                        column,
                                        Objects.requireNonNullElse(column.source(), usual),
                                        check,
                                        rivals(column, check, mapped, tags))))
                                .toList());
                        checked.addAll(columns);
                    }
                });
    }

    /** The other tags' mappings of the same column, if their IDs could pass for this tag's. A long has no prefix. */
    private static List<MappedColumn> rivals(
            MappedColumn column, DataCheck check, List<MappedColumn> mapped, Registry tags) {
        return mapped.stream()
                .filter(other -> !other.tag().equals(column.tag()) && other.isSameColumnAs(column))
                .filter(other -> {
                    DataCheck theirs = tags.dataCheck(other.tag());
                    return theirs != null && (column.longs() || other.longs() || check.mayPrintIdsOf(theirs));
                })
                .toList();
    }

    /** The column without its rivals' rows. Null if those can't be left out, and would leave a gap in a gapless series. */
    private static @Nullable IdColumn searched(
            MappedColumn column, DataSource source, DataCheck check, List<MappedColumn> rivals) {
        List<String> foreignRows = rivals.stream()
                .map(MappedColumn::ownRows)
                .filter(Objects::nonNull)
                .toList();
        SqlColumn searched = new SqlColumn(column, source, foreignRows, check.hasScopeFormats());
        if (check.isGapless() && foreignRows.size() < rivals.size()) {
            LogFactory.getLog(EntityColumns.class)
                    .warn("Tag " + quote(column.tag()) + " is not compared with " + searched.name()
                            + ", where the IDs of tag " + quote(rivals.get(0).tag()) + " look like its own. Set "
                            + property(column.tag(), "floor-query") + " to check by hand.");
            return null;
        }
        return searched;
    }
}
