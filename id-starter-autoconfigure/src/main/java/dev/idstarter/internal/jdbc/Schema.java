package dev.idstarter.internal.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idstarter.internal.SetupException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.springframework.core.io.ClassPathResource;

/** The three tables as they were last described. It creates those that are missing, and alters none. */
final class Schema {

    final Dialect dialect;

    private final Database database;
    private final JdbcSettings settings;
    private volatile Table segments;
    private volatile Table sequences;
    private volatile Table states;

    Schema(Database database, JdbcSettings settings) {
        this.database = database;
        this.settings = settings;
        this.dialect = database.transact(session -> session.dialect);
        // The state table is created last and described first, so a node that starts beside the one creating them never
        // finds a record without the table of its counter.
        this.states = describe(settings.stateTable());
        this.segments = describe(settings.segmentTable());
        this.sequences = describe(settings.sequenceTable());
    }

    private Table describe(String name) {
        return Table.describe(database, dialect, name);
    }

    Table segments() {
        return segments;
    }

    Table sequences() {
        return sequences;
    }

    Table states() {
        return states;
    }

    void refreshSegments() {
        segments = refreshed(segments);
    }

    void refreshSequences() {
        sequences = refreshed(sequences);
    }

    /** A table that has gone stays known, so that its queries fail and its counters don't read as lost. */
    private Table refreshed(Table table) {
        Table now = describe(table.name());
        return now.exists() ? now : table;
    }

    boolean isLeaf() {
        return settings.leaf();
    }

    String descriptionColumn() {
        return settings.leaf() ? "description" : "desc";
    }

    /** The two conventions on one row would repeat an ID at each changeover, so the columns must name this one alone. */
    void checkSegments() {
        segments.requireUsable(List.of("biz_tag", "max_id", "step"));
        String other = settings.leaf() ? "desc" : "description";
        if (segments.has(other)) {
            throw new SetupException(
                    "Table " + segments.name() + " has the column " + other + ", which belongs to the "
                            + (settings.leaf() ? "default" : "leaf")
                            + " layout. The layouts read max_id differently, so"
                            + " mixing them repeats IDs.",
                    "Set id-starter.jdbc.segment-layout to " + (settings.leaf() ? "default" : "leaf")
                            + ", or rename the column if the table does not follow that layout.");
        }
        segments.requireUsable(List.of(descriptionColumn()));
        segments.ceiling("max_id");
    }

    void checkSequences() {
        sequences.requireUsable(
                List.of("name", "current_value", "increment", "cur_date", "default_value", "seq_len", "prefix"));
        sequences.ceiling("current_value");
        sequences.requireDate("cur_date");
    }

    void requireExists(Table table, String neededBy) {
        if (!table.exists()) {
            throw new SetupException(
                    "Table " + table.name() + ", which " + neededBy + " needs, is missing. The database said: "
                            + table.absence(),
                    "Run the script classpath:" + dialect.script + " from the id-starter-autoconfigure jar, or set"
                            + " id-starter.jdbc.initialize-schema to always.");
        }
    }

    void createMissing() {
        if (!segments.exists() || !sequences.exists() || !states.exists()) {
            create(segments, "leafsegment");
            create(sequences, "id_sequence");
            create(states, "id_tag_state");
            states = refreshed(states);
            refreshSegments();
            refreshSequences();
        }
    }

    private void create(Table table, String nameInScript) {
        if (table.exists()) {
            return;
        }
        String head = "CREATE TABLE IF NOT EXISTS ";
        String statement = Arrays.stream(script().split(";"))
                .filter(part -> part.contains(head + nameInScript + " "))
                .map(part -> head + table.name() + part.substring(part.indexOf(" (")))
                .findFirst()
                .orElseThrow();
        String sql = settings.leaf()
                ? statement
                        .replaceFirst("[`\"]desc[`\"]", "description")
                        .replace("bigint DEFAULT 0", "bigint DEFAULT 1")
                : statement;
        database.transact(session -> session.jdbc.update(sql));
    }

    private String script() {
        try {
            return new ClassPathResource(dialect.script, Schema.class.getClassLoader()).getContentAsString(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
