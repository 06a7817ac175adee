package dev.idstarter.internal.entity;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import dev.idstarter.IdGenerators;
import dev.idstarter.internal.TagCatalog;
import dev.idstarter.internal.TagCatalog.Series;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.function.SingletonSupplier;

/** Joins annotated members to the tags of one application context. */
public final class EntityIds {

    private final TagCatalog catalog;
    private final SingletonSupplier<IdGenerators> generators;
    private final SingletonSupplier<DataSource> primary;
    private final Map<Class<?>, List<SequenceMember>> checked = new ConcurrentHashMap<>();
    private final Map<String, Series> seriesByTag = new ConcurrentHashMap<>();
    private final RevokedNumbers revoked = new RevokedNumbers();

    /**
     * The beans are looked up at the first ID: they wait for the database, which may wait for the entities.
     *
     * @param primary the data source in whose transactions gapless numbers are taken
     */
    public EntityIds(TagCatalog catalog, Supplier<IdGenerators> generators, Supplier<@Nullable DataSource> primary) {
        this.catalog = catalog;
        this.generators = SingletonSupplier.of(generators);
        this.primary = new SingletonSupplier<DataSource>((DataSource) null, primary);
    }

    /** The annotated members of a class, each checked against the configuration. This touches no store. */
    public List<SequenceMember> members(Class<?> type) {
        return checked.computeIfAbsent(type, this::check);
    }

    private List<SequenceMember> check(Class<?> type) {
        List<SequenceMember> members = SequenceMember.in(type);
        for (SequenceMember member : members) {
            catalog.check(member.tag(), member.type(), member.label());
            Series series = catalog.checkSeries(
                    member.tag(), member.paths().scope(), member.paths().hasDate(), member.label());
            if (series != null) {
                seriesByTag.put(member.tag(), series);
            }
        }
        return members;
    }

    /** Whether the member is unset, or holds a number that a rollback gave back. */
    boolean needsId(SequenceMember member, Object entity) {
        return !member.isSetOn(entity) || isRevoked(member, entity);
    }

    boolean isRevoked(SequenceMember member, Object entity) {
        return isGapless(member) && revoked.isHeldBy(member, entity);
    }

    /**
     * Takes an ID, which the caller sets. A gapless one must be reported as {@link #inserted} before the commit.
     *
     * @param entity null for a row that a statement makes without one
     */
    public Object next(SequenceMember member, @Nullable Object entity, OrmSession inserter) {
        Series series = seriesByTag.get(member.tag());
        if (series == null || (!series.gapless() && member.paths().isEmpty())) {
            return member.takeFrom(generators.obtain().get(member.tag()));
        }
        if (entity == null) {
            throw member.unfilled(
                    "the statement has no entity, which a scope, a date or a gapless tag needs", "Persist the entity.");
        }
        List<@Nullable Object> paths = member.paths().read(entity, inserter, series.zone());
        if (series.gapless()) {
            requireSameTransaction(member, inserter);
        }
        Object id = member.takeFrom(
                member.paths().isEmpty()
                        ? generators.obtain().get(member.tag())
                        : member.paths().select(generators.obtain().series(member.tag()), paths));
        UncommittedNumbers numbers = series.gapless() ? UncommittedNumbers.open(revoked) : null;
        if (numbers != null) {
            numbers.add(member, entity, id, paths, inserter);
        }
        return id;
    }

    /** A row that commits apart from its counter would keep a number that a rollback gives back. */
    private void requireSameTransaction(SequenceMember member, OrmSession inserter) {
        DataSource bean = primary.get();
        DataSource dataSource =
                bean instanceof TransactionAwareDataSourceProxy proxy ? proxy.getTargetDataSource() : bean;
        if (dataSource == null || !TransactionSynchronizationManager.hasResource(dataSource)) {
            return; // the series refuses this itself
        }
        try {
            Connection connection = inserter.connection();
            if (connection != null && !DataSourceUtils.isConnectionTransactional(connection, dataSource)) {
                throw member.unfilled(
                        "the tag is gapless, and the row would be inserted outside the transaction that holds its number",
                        "Save it with the session of that transaction, on the primary DataSource.");
            }
        } catch (SQLException e) {
            throw new IdGenerationException(
                    member.label() + " got no number from tag " + quote(member.tag())
                            + ": its session has no connection. Check the database, and run the transaction again.",
                    e);
        }
    }

    /** Reports an object that was copied or loaded, so that a rollback reaches it if it holds a new gapless number. */
    public void copied(SequenceMember member, Object copy) {
        held(member, copy, false);
    }

    /** Reports that the entity's row was written with the member's value. */
    public void inserted(SequenceMember member, Object entity) {
        held(member, entity, true);
    }

    /** Reports that a batch now holds statements that a rollback to a savepoint would not undo, or that it no longer does. */
    public void batched(Object batch, boolean pending) {
        UncommittedNumbers numbers = UncommittedNumbers.current(revoked);
        if (numbers != null) {
            numbers.batched(batch, pending);
        }
    }

    /** Whether the thread's transaction has taken any gapless number for an entity. */
    public boolean hasUncommitted() {
        return UncommittedNumbers.current(revoked) != null;
    }

    /** Whether one of those numbers has no row yet. */
    public boolean awaitsInserts() {
        UncommittedNumbers numbers = UncommittedNumbers.current(revoked);
        return numbers != null && numbers.awaitsInserts();
    }

    /** Whether the entity holds such a number. */
    public boolean awaitsInsert(SequenceMember member, Object entity) {
        Series series = gapless(member);
        UncommittedNumbers numbers = UncommittedNumbers.current(revoked);
        return series != null && numbers != null && numbers.awaitsInsert(member, entity, series.zone());
    }

    private void held(SequenceMember member, Object entity, boolean inserted) {
        Series series = gapless(member);
        if (series != null) {
            UncommittedNumbers numbers = UncommittedNumbers.current(revoked);
            if (numbers != null) {
                numbers.held(member, entity, series.zone(), inserted);
            }
        }
    }

    public boolean isGapless(SequenceMember member) {
        return gapless(member) != null;
    }

    private @Nullable Series gapless(SequenceMember member) {
        Series series = seriesByTag.get(member.tag());
        return series != null && series.gapless() ? series : null;
    }
}
