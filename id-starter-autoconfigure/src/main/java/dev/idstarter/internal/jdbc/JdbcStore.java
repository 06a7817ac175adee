package dev.idstarter.internal.jdbc;

import dev.idstarter.internal.engine.record.RecordStore;
import dev.idstarter.internal.engine.record.TagRecord;
import dev.idstarter.internal.engine.store.CounterStore;
import dev.idstarter.internal.engine.store.Risk;
import dev.idstarter.internal.engine.store.StoreDriver;
import dev.idstarter.internal.jdbc.connection.Database;
import dev.idstarter.internal.jdbc.counters.CounterTable;
import dev.idstarter.internal.jdbc.counters.JdbcSegmentStore;
import dev.idstarter.internal.jdbc.counters.JdbcSeriesStore;
import dev.idstarter.internal.jdbc.counters.JdbcShardStore;
import dev.idstarter.internal.jdbc.counters.JdbcWorkerStore;
import dev.idstarter.internal.jdbc.counters.StateTable;
import dev.idstarter.internal.jdbc.schema.JdbcSettings;
import dev.idstarter.internal.jdbc.schema.RowNames;
import dev.idstarter.internal.jdbc.schema.Schema;
import dev.idstarter.internal.jdbc.schema.TableKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The counters in one SQL database. {@link #connect} comes first; it and all that follows run on a store thread. */
public final class JdbcStore implements StoreDriver {

    private record Parts(Schema schema, StateTable states, RowNames names, List<CounterTable<?>> counterStore) {}

    private final Database database;
    private final JdbcSettings settings;
    private final @Nullable DataSource documents;
    private final Duration timeout;
    private volatile @Nullable Parts parts;

    /**
     * Opens no connection yet.
     *
     * @param dedicated whether the user has set the data source aside for the counters
     * @param documents the application's primary data source, whose transactions a gapless series joins
     */
    public JdbcStore(
            DataSource source,
            boolean dedicated,
            @Nullable DataSource documents,
            JdbcSettings settings,
            Duration timeout) {
        this.documents = documents;
        this.timeout = timeout;
        this.database = new Database(source, dedicated, timeout);
        this.settings = settings;
    }

    @Override
    public List<Risk> connect() {
        Schema schema = new Schema(database, settings);
        StateTable states = new StateTable(database, schema);
        RowNames names = new RowNames(database, schema);
        parts = new Parts(
                schema,
                states,
                names,
                List.of(
                        new JdbcSegmentStore(database, schema, states, names),
                        new JdbcShardStore(database, schema, states, names),
                        new JdbcSeriesStore(database, schema, states, names, documents, timeout),
                        new JdbcWorkerStore(database, schema, states)));
        List<Risk> risks = new ArrayList<>(database.transact(session -> session.dialect.risks(session.jdbc)));
        Stream.of(TableKind.values())
                .forEach(kind -> risks.addAll(schema.table(kind).risks()));
        return risks;
    }

    private Parts parts() {
        return Objects.requireNonNull(parts, "not connected");
    }

    @Override
    public OptionalLong time() {
        return OptionalLong.of(database.transact(
                session -> Objects.requireNonNull(session.jdbc.queryForObject(session.dialect.timeQuery, Long.class))));
    }

    @Override
    public RecordStore records() {
        return parts().states();
    }

    @Override
    public <S extends CounterStore<?>> @Nullable S counterStore(Class<S> type, String neededBy) {
        for (CounterTable<?> counterStore : parts().counterStore()) {
            if (type.isInstance(counterStore)) {
                counterStore.requireTable(neededBy);
                records().requireRecords(neededBy);
                return type.cast(counterStore);
            }
        }
        return null;
    }

    @Override
    public List<TagRecord> knownTags(Set<String> named) {
        return parts().states().all();
    }

    @Override
    public void prepare(List<String> tags) {
        parts().schema().createMissing();
    }

    @Override
    public Map<String, String> tags() {
        return parts().names().tags();
    }

    /** Connections have timeouts of their own, and an interrupt closes an embedded H2's file for the whole application. */
    @Override
    public boolean isInterruptible() {
        return false;
    }

    @Override
    public void disconnect() {
        database.disconnect();
    }

    @Override
    public void close() {
        database.close();
    }
}
