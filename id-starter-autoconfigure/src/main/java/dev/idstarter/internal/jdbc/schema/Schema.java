package dev.idstarter.internal.jdbc.schema;

import static dev.idstarter.internal.Text.quote;
import static dev.idstarter.internal.Text.reason;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.jdbc.connection.Database;
import dev.idstarter.internal.jdbc.connection.Dialect;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.util.PropertyPlaceholderHelper;

/** The tables as they were last described. It creates those that are missing, and alters none. */
public final class Schema {

    private static final Log LOG = LogFactory.getLog(Schema.class);

    public final Dialect dialect;
    private final Database database;
    private final JdbcSettings settings;
    private final boolean mayCreate;
    private final Map<TableKind, Table> tables = new ConcurrentHashMap<>();
    private final Set<TableKind> required = ConcurrentHashMap.newKeySet();

    public Schema(Database database, JdbcSettings settings) {
        this.database = database;
        this.settings = settings;
        this.dialect = database.transact(session -> session.dialect);
        this.mayCreate = switch (settings.initialize()) {
            case ALWAYS -> true;
            case NEVER -> false;
            case EMBEDDED ->
                dialect == Dialect.H2
                        && database.transact(
                                session -> session.jdbc.queryForObject("SELECT DATABASE_PATH()", String.class) == null);
        };
        tables.put(TableKind.STATE, describe(TableKind.STATE));
        Stream.of(TableKind.values()).forEach(kind -> tables.computeIfAbsent(kind, this::describe));
    }

    private Table describe(TableKind kind) {
        return Table.describe(
                database, dialect, Objects.requireNonNull(settings.tables().get(kind)));
    }

    public Table table(TableKind kind) {
        return Objects.requireNonNull(tables.get(kind));
    }

    public Table segments() {
        return table(TableKind.SEGMENT);
    }

    public Table sequences() {
        return table(TableKind.SEQUENCE);
    }

    public Table states() {
        return table(TableKind.STATE);
    }

    /** A table that has gone stays known, so that its queries fail and its counters don't read as lost. */
    public void refresh(TableKind kind) {
        Table now = describe(kind);
        if (now.exists()) {
            tables.put(kind, now);
        }
    }

    public boolean isLeaf() {
        return settings.leaf();
    }

    public String descriptionColumn() {
        return settings.leaf() ? "description" : "desc";
    }

    /** The two conventions on one row would repeat an ID at each changeover, so the columns must name this one alone. */
    public void checkSegments() {
        Table segments = segments();
        segments.requireUsable(List.of("biz_tag", "max_id", "step"));
        String other = settings.leaf() ? "desc" : "description";
        if (segments.has(other)) {
            throw new SetupException(
                    "Table " + segments.name() + " has the column " + other + ", which belongs to the "
                            + (settings.leaf() ? "default" : "leaf")
                            + " layout. The layouts read max_id differently, so mixing them repeats IDs.",
                    "Set id-starter.jdbc.segment-layout to " + (settings.leaf() ? "default" : "leaf")
                            + ", or rename the column if the table does not follow that layout.");
        }
        segments.requireUsable(List.of(descriptionColumn()));
        segments.ceiling("max_id");
    }

    public void checkSequences() {
        Table sequences = sequences();
        sequences.requireUsable(
                List.of("name", "current_value", "increment", "cur_date", "default_value", "seq_len", "prefix"));
        sequences.ceiling("current_value");
        sequences.requireDate("cur_date");
    }

    /** Refuses a table that is missing and won't be created. */
    public void require(TableKind kind, String neededBy) {
        required.add(kind);
        if (!table(kind).exists() && !mayCreate) {
            throw missing(kind, neededBy, table(kind).absence());
        }
    }

    private SetupException missing(TableKind kind, String neededBy, String cause) {
        return new SetupException(
                "Table " + table(kind).name() + ", which " + neededBy + " needs, is missing. The database said: "
                        + cause,
                "Check id-starter.jdbc." + kind.property() + " and the account's rights. Run the script classpath:"
                        + dialect.script + " from the id-starter-autoconfigure jar"
                        + (mayCreate ? "." : ", or set id-starter.jdbc.initialize-schema to always."));
    }

    /** A tag in use has had its table, so creating one now would hide a wrong name. */
    public void requireTableOf(@Nullable TagRecord record, String strategy, TableKind kind) {
        if (record == null
                || !record.settings().strategy().equals(strategy)
                || table(kind).exists()) {
            return;
        }
        // Another node may have created both since this one looked.
        refresh(kind);
        Table table = table(kind);
        if (!table.exists()) {
            throw new SetupException(
                    "Tag " + quote(record.tag()) + " is in use, but this node finds no table " + table.name()
                            + " for its counter. It may be pointed at the wrong place. The database said: "
                            + table.absence(),
                    "Set id-starter.jdbc." + kind.property() + " as the other nodes have it. If the table is really"
                            + " lost, create it with classpath:" + dialect.script + ", and resume the tag.");
        }
    }

    /** A table that no tag needs may be beyond the account's rights. */
    public void createMissing() {
        for (TableKind kind : TableKind.values()) {
            if (mayCreate && !table(kind).exists()) {
                try {
                    String statement = creationOf(kind);
                    database.transact(session -> session.jdbc.update(statement));
                } catch (BadSqlGrammarException e) {
                    if (required.contains(kind)) {
                        throw missing(kind, "a tag", reason(e));
                    }
                    LOG.debug("Could not create " + table(kind).name(), e);
                }
                refresh(kind);
                if (required.contains(kind) && !table(kind).exists()) {
                    throw missing(kind, "a tag", table(kind).absence());
                }
            }
        }
    }

    private String creationOf(TableKind kind) {
        Map<String, String> values = Map.of(
                kind.property(),
                table(kind).name(),
                "description-column",
                descriptionColumn(),
                "unused-max-id",
                settings.leaf() ? "1" : "0");
        String statement = Arrays.stream(template().replaceAll("(?m)^--.*", "").split(";"))
                .filter(part -> part.contains("@" + kind.property() + "@"))
                .findFirst()
                .orElseThrow();
        return new PropertyPlaceholderHelper("@", "@").replacePlaceholders(statement.strip(), values::get);
    }

    private String template() {
        String path = dialect.script.replace("/jdbc/", "/internal/jdbc/");
        try {
            return new ClassPathResource(path, Schema.class.getClassLoader()).getContentAsString(UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
