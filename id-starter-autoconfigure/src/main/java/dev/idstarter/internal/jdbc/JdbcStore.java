package dev.idstarter.internal.jdbc;

import dev.idstarter.internal.engine.Strategy;
import dev.idstarter.internal.segment.SegmentStore;
import dev.idstarter.internal.sharded.ShardStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The counters in one SQL database. {@link #connect} comes first; it and all that follows run on a store thread. */
public final class JdbcStore implements AutoCloseable {

    private final Database database;
    private final JdbcSettings settings;
    private volatile @Nullable Schema schema;

    /**
     * Opens no connection yet.
     *
     * @param dedicated whether the user has set the data source aside for the counters
     */
    public JdbcStore(DataSource source, boolean dedicated, JdbcSettings settings, Duration timeout) {
        this.database = new Database(source, dedicated, timeout);
        this.settings = settings;
    }

    /** Describes the tables, and returns the server's settings that can lose a commit, each as a sentence. */
    public List<String> connect() {
        schema = new Schema(database, settings);
        return database.transact(session -> session.dialect.risks(session.jdbc));
    }

    private Schema schema() {
        return Objects.requireNonNull(schema, "not connected");
    }

    /**
     * Refuses tables that a strategy can't work on. Does no I/O.
     *
     * @param neededBy the tag or property to name
     * @param mayCreate whether missing tables will be created
     */
    public void require(Strategy strategy, String neededBy, boolean mayCreate) {
        Schema tables = schema();
        if (!mayCreate) {
            tables.requireExists(strategy == Strategy.SEGMENT ? tables.segments() : tables.sequences(), neededBy);
        }
        requireState(neededBy, mayCreate);
        if (strategy == Strategy.SEGMENT) {
            tables.checkSegments();
        } else {
            tables.checkSequences();
        }
    }

    public void requireState(String neededBy, boolean mayCreate) {
        if (!mayCreate) {
            schema().requireExists(schema().states(), neededBy);
        }
        schema().states().requireUsable(List.of("tag", "format_version", "stop_mark", "stops"));
    }

    /** Whether the database is what Boot calls embedded. */
    public boolean isInMemory() {
        return schema().dialect == Dialect.H2
                && database.transact(
                        session -> session.jdbc.queryForObject("SELECT DATABASE_PATH()", String.class) == null);
    }

    public void createMissingTables() {
        schema().createMissing();
    }

    public SegmentStore segments() {
        return new JdbcSegmentStore(database, schema());
    }

    public ShardStore shards() {
        return new JdbcShardStore(database, schema());
    }

    /** The tags that have rows, each with the strategy of its table. */
    public Map<String, Strategy> tags() {
        return database.transact(session -> {
            Map<String, Strategy> tags = new HashMap<>();
            Table segments = schema().segments();
            if (segments.has("biz_tag")) {
                session.jdbc.query("SELECT biz_tag FROM " + segments.name() + " WHERE biz_tag IS NOT NULL", row -> {
                    tags.put(segments.unpadded("biz_tag", row.getString(1)).split("@", -1)[0], Strategy.SEGMENT);
                });
            }
            Table sequences = schema().sequences();
            if (sequences.has("name")) {
                session.jdbc.query("SELECT name FROM " + sequences.name() + " WHERE name IS NOT NULL", row -> {
                    Matcher name = Lookalikes.SHARD_NAME.matcher(sequences.unpadded("name", row.getString(1)));
                    if (name.matches()) {
                        tags.put(name.group(1), Strategy.SHARDED_STEP);
                    }
                });
            }
            return tags;
        });
    }

    @Override
    public void close() {
        database.close();
    }
}
