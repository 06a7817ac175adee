package dev.idstarter.internal.entity;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import dev.idstarter.IdGenerators;
import dev.idstarter.internal.TagCatalog;
import dev.idstarter.internal.TagCatalog.Series;
import dev.idstarter.internal.columns.EntityColumns;
import dev.idstarter.internal.engine.tag.CountsAhead;
import dev.idstarter.internal.entity.UncommittedNumbers.Due;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.function.SingletonSupplier;

/** Takes the IDs of annotated members from one application context's tags, and tracks gapless numbers until the commit. */
public final class EntityIds {

    private final TagCatalog catalog;
    private final SingletonSupplier<IdGenerators> generators;
    private final SingletonSupplier<DataSource> primary;
    private final Map<Class<?>, List<SequenceMember>> checked = new ConcurrentHashMap<>();
    private final Map<String, Series> seriesByTag = new ConcurrentHashMap<>();
    private final EntityColumns columns;

    /** The members that have had an ID, and so whose columns have been checked. */
    private final Set<SequenceMember> served = ConcurrentHashMap.newKeySet();

    private final RevokedNumbers revoked = new RevokedNumbers();

    /**
     * The beans are looked up only at the first ID. They depend on the database's initialization, which may depend on
     * the entities.
     *
     * @param primary the data source in whose transactions gapless numbers are taken
     */
    public EntityIds(
            TagCatalog catalog,
            Supplier<IdGenerators> generators,
            Supplier<@Nullable DataSource> primary,
            EntityColumns columns) {
        this.columns = columns;
        this.catalog = catalog;
        this.generators = SingletonSupplier.of(generators);
        this.primary = new SingletonSupplier<DataSource>((DataSource) null, primary);
    }

    /** Where a framework reports the columns of its annotated members. */
    public EntityColumns columns() {
        return columns;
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

    /** Whether the member is unset and not deferred, or holds a number that a rollback gave back. */
    boolean needsId(SequenceMember member, Object entity) {
        return member.isDueOn(entity) || isRevoked(member, entity);
    }

    boolean isRevoked(SequenceMember member, Object entity) {
        return isGapless(member) && revoked.isHeldBy(member, entity);
    }

    /** Whether any record holds a number that a rollback gave back. */
    boolean hasRevoked() {
        return !revoked.isEmpty();
    }

    void revoke(SequenceMember member, Object entity) {
        revoked.add(member, entity);
    }

    /**
     * Takes an ID, which the caller sets. A gapless number must be reported as {@link #stored} before the commit.
     *
     * @param entity null if a statement inserts a row without an entity
     */
    public Object next(SequenceMember member, @Nullable Object entity, OrmSession session) {
        return next(member, entity, session, Due.INSERT);
    }

    Object next(SequenceMember member, @Nullable Object entity, OrmSession session, Due due) {
        if (!served.contains(member)) {
            // A row may be saved before start-up has ended, or through a mapping that was built after it.
            generators.obtain().get(member.tag());
            columns.check();
            served.add(member);
        }

        Series series = seriesByTag.get(member.tag());
        if (series == null || (!series.gapless() && member.paths().isEmpty())) {
            return member.takeFrom(Batches.forNextRow(generators.obtain().get(member.tag())));
        }
        if (entity == null) {
            throw member.unfilled(
                    "the statement has no entity, which a scope, a date or a gapless tag needs", "Persist the entity.");
        }
        List<@Nullable Object> paths = member.paths().read(entity, session, series.zone());
        if (series.gapless()) {
            requireSameTransaction(member, session);
            UncommittedNumbers earlier = UncommittedNumbers.current(revoked);
            if (earlier != null && generators.obtain().get(member.tag()) instanceof CountsAhead tag) {
                earlier.aboutToTakeFrom(tag);
            }
        }
        Object id = member.takeFrom(
                member.paths().isEmpty()
                        ? generators.obtain().get(member.tag())
                        : member.paths()
                                .select(generators.obtain().series(member.tag()), series, entity, session, paths));
        UncommittedNumbers numbers = series.gapless() ? UncommittedNumbers.open(revoked) : null;
        if (numbers != null) {
            numbers.add(member, entity, id, paths, session, due);
        }
        return id;
    }

    /**
     * Refuses a session on another connection than the counter's, because its row would keep a number that a rollback
     * gives back.
     */
    private void requireSameTransaction(SequenceMember member, OrmSession session) {
        DataSource bean = primary.get();
        DataSource dataSource =
                bean instanceof TransactionAwareDataSourceProxy proxy ? proxy.getTargetDataSource() : bean;
        if (dataSource == null || !TransactionSynchronizationManager.hasResource(dataSource)) {
            return; // There is no transaction, which the series itself refuses.
        }
        try {
            Connection connection = session.connection();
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
        addHolder(member, copy, false);
    }

    /** Reports that the entity's row was written with the member's value. */
    public void stored(SequenceMember member, Object entity) {
        addHolder(member, entity, true);
    }

    /** Whether the thread's transaction has assigned a gapless number whose row is not saved yet. */
    public boolean hasUnsaved() {
        UncommittedNumbers numbers = UncommittedNumbers.current(revoked);
        return numbers != null && numbers.hasUnsaved();
    }

    /** Reports the values that a statement has written, since an assigned number may be bound without its entity. */
    public void saved(List<Object> values) {
        UncommittedNumbers numbers = UncommittedNumbers.current(revoked);
        if (numbers != null) {
            values.forEach(numbers::saved);
        }
    }

    /**
     * Reports that a batch now holds statements that a rollback to a savepoint would not undo, or that it no longer
     * does.
     */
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

    /** Whether the thread's transaction has taken a gapless number whose row is not written yet. */
    public boolean awaitsRows() {
        UncommittedNumbers numbers = UncommittedNumbers.current(revoked);
        return numbers != null && numbers.withoutRow() > 0;
    }

    /** Whether the member holds a gapless number of this transaction whose row is not written yet. */
    public boolean awaitsRow(SequenceMember member, Object entity) {
        Series series = gapless(member);
        UncommittedNumbers numbers = UncommittedNumbers.current(revoked);
        return series != null && numbers != null && numbers.awaitsRow(member, entity, series.zone());
    }

    private void addHolder(SequenceMember member, Object entity, boolean stored) {
        Series series = gapless(member);
        if (series != null) {
            UncommittedNumbers numbers = UncommittedNumbers.current(revoked);
            if (numbers != null) {
                numbers.addHolder(member, entity, series.zone(), stored);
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
