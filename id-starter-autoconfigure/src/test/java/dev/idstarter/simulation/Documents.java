package dev.idstarter.simulation;

import dev.idstarter.internal.columns.MappedColumn;
import dev.idstarter.internal.columns.MappedColumn.ScopeField;
import dev.idstarter.internal.columns.SqlColumn;
import dev.idstarter.internal.engine.rows.IdColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.JdbcTemplate;

/** The application's own rows: a table for each slot, which receives every ID that is issued there. */
final class Documents {

    private static final List<String> TABLES = List.of("documents_0", "documents_1");

    private final JdbcTemplate sql;
    private final List<Issue> stored = new ArrayList<>();

    /** The indexes are not unique, since a repeat that has an excuse is stored too. */
    Documents(JdbcTemplate sql) {
        this.sql = sql;
        for (String table : TABLES) {
            sql.execute("CREATE TABLE " + table + " (doc_no varchar(60), doc_key bigint, branch varchar(10))");
            sql.execute("CREATE INDEX " + table + "_no ON " + table + " (doc_no)");
            sql.execute("CREATE INDEX " + table + "_key ON " + table + " (doc_key)");
        }
    }

    /** The column as an entity would map it. */
    IdColumn column(int slot, Tag tag) {
        List<ScopeField> scope = tag.isScoped() ? List.of(new ScopeField("branch", String.class)) : List.of();
        String column = tag.isSnowflake() ? "doc_key" : "doc_no";
        return new SqlColumn(
                new MappedColumn(tag.name(), null, TABLES.get(slot), column, tag.isSnowflake(), scope),
                sql.getDataSource());
    }

    void add(Issue issue) {
        boolean key = issue.tag().isSnowflake();
        sql.update(
                "INSERT INTO " + TABLES.get(issue.slot()) + " (" + (key ? "doc_key" : "doc_no")
                        + ", branch) VALUES (?, ?)",
                key ? (Object) Long.valueOf(issue.id()) : issue.id(),
                issue.scope());
        stored.add(issue);
    }

    Set<String> ids(int slot) {
        return stored.stream()
                .filter(issue -> issue.slot() == slot)
                .map(Issue::id)
                .collect(Collectors.toSet());
    }

    Stores.Backup backUp() {
        List<Issue> content = List.copyOf(stored);
        return () -> {
            empty();
            content.forEach(this::add);
        };
    }

    void empty() {
        TABLES.forEach(table -> sql.update("DELETE FROM " + table));
        stored.clear();
    }
}
