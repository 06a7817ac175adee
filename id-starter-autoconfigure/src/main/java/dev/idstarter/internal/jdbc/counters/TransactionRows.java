package dev.idstarter.internal.jdbc.counters;

import static dev.idstarter.internal.Text.quote;
import static dev.idstarter.internal.Text.reason;

import dev.idstarter.IdGenerationException;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.internal.engine.record.CounterKey;
import dev.idstarter.internal.jdbc.connection.CallersTransaction;
import dev.idstarter.internal.jdbc.connection.Dialect;
import dev.idstarter.internal.strategy.series.SeriesStore.CallersRows;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.CannotAcquireLockException;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A gapless series' rows, on the caller's own connection, in whichever database and schema that leads to. */
record TransactionRows(CallersTransaction transaction, String table, String formatTable, Duration timeout)
        implements CallersRows {

    /** A deadlock or a lost race; then PostgreSQL's deadlock, lock timeout and cancelled statement; then H2's timeout. */
    private static final Set<String> CONTENDED = Set.of("40001", "40P01", "55P03", "57014", "HYT00");

    /** The wait of MySQL and MariaDB for a lock has ended at the server's limit, by a kill, or at the statement's limit; or the row has changed since the snapshot of MariaDB's transaction. */
    private static final Set<Integer> CONTENDED_ON_MYSQL = Set.of(1205, 1317, 1969, 1020);

    private interface Write<T> {
        T on(Dialect dialect, Connection connection, int seconds) throws SQLException;
    }

    /**
     * What a write was for, as a failure words it.
     *
     * @param failed follows the tag's name in a sentence
     */
    private record Target(String table, String primaryKey, String row, String failed) {}

    private Target counter() {
        return new Target(table, "(tag, scope_key, period_start)", "counter", "got no number");
    }

    private Target format() {
        return new Target(formatTable, FormatRows.PRIMARY_KEY, "format", "could not use its format");
    }

    @Override
    public long add(CounterKey key, int count, long unused, long highest) {
        NumbersAhead ahead = ahead();
        return ahead != null ? ahead.add(key, count, unused, highest) : addExactly(key, count, unused, highest);
    }

    long addExactly(CounterKey key, int count, long unused, long highest) {
        return write(
                key,
                counter(),
                (dialect, connection, seconds) ->
                        new SeriesRows(dialect, table, connection, seconds).add(key, count, unused, highest));
    }

    @Override
    public void countAhead(boolean allowed) {
        ConnectionHolder holder = transaction.connection();
        NumbersAhead ahead = NumbersAhead.of(this, holder);
        if (allowed && holder != null) {
            NumbersAhead.allow(this, holder);
        } else if (ahead != null) {
            ahead.end();
        }
    }

    private @Nullable NumbersAhead ahead() {
        return NumbersAhead.of(this, transaction.connection());
    }

    /** Gives back numbers that this transaction has added and not issued. */
    void lower(CounterKey key, long from, long to) {
        if (write(
                        key,
                        counter(),
                        (dialect, connection, seconds) ->
                                new SeriesRows(dialect, table, connection, seconds).replace(key, from, to))
                != 1) {
            forbidCommit();
            throw new IdGenerationException(
                    "The counter of tag " + quote(key.tag()) + key.inWords()
                            + " has changed while numbered entities were waiting to be written, so the transaction is marked for rollback."
                            + " Flush them before you use a savepoint or another schema, and let an SQL error end the transaction.");
        }
    }

    @Override
    public void raise(CounterKey key, long number) {
        NumbersAhead ahead = ahead();
        if (ahead != null) {
            ahead.giveBack(key);
        }
        write(key, counter(), (dialect, connection, seconds) -> {
            new SeriesRows(dialect, table, connection, seconds).raise(key, number);
            return number;
        });
    }

    @Override
    public void inOwnTransaction(Runnable work) {
        new TransactionTemplate(new DataSourceTransactionManager(transaction.source()))
                .executeWithoutResult(status -> work.run());
    }

    @Override
    public void forbidCommit() {
        transaction.markForRollback(Objects.requireNonNull(transaction.connection()));
    }

    @Override
    public long last(CounterKey key) {
        NumbersAhead ahead = ahead();
        return stored(key) - (ahead == null ? 0 : ahead.surplus(key));
    }

    private long stored(CounterKey key) {
        return read(
                key,
                "counter" + key.inWords(),
                jdbc -> JdbcSeriesStore.first(
                        jdbc.query(SeriesRows.select(table), (row, i) -> row.getLong(1), SeriesRows.values(key))));
    }

    @Override
    public FormatRow format(CounterKey scope, boolean beforeWrite) {
        Write<FormatRow> select = (dialect, connection, seconds) ->
                new FormatRows(dialect, formatTable, connection, seconds).read(scope, "");
        return beforeWrite
                ? write(scope, format(), select)
                : read(
                        scope,
                        "format" + scope.inWords(),
                        jdbc -> Objects.requireNonNull(jdbc.execute((ConnectionCallback<FormatRow>)
                                connection -> select.on(Dialect.of(connection), connection, 0))));
    }

    @Override
    public FormatRow changeFormat(CounterKey scope, UnaryOperator<FormatRow> change) {
        return write(
                scope,
                format(),
                (dialect, connection, seconds) ->
                        new FormatRows(dialect, formatTable, connection, seconds).change(scope, change));
    }

    @Override
    public List<CounterRow> counters(CounterKey tag, List<String> scopes, @Nullable CounterRow after, int most) {
        countAhead(false);
        CounterQuery query = CounterQuery.of(table, tag, scopes, after, most);
        return read(
                tag,
                "counters",
                jdbc -> jdbc.query(
                        query.sql(), CounterQuery.ROW, query.arguments().toArray()));
    }

    private <T> T read(CounterKey key, String what, Function<JdbcTemplate, T> read) {
        try {
            return read.apply(new JdbcTemplate(transaction.source()));
        } catch (DataAccessException e) {
            throw new StoreUnavailableException(
                    "Tag " + quote(key.tag()) + " could not read its " + what
                            + ". Check the database, and try again. Cause: " + reason(e),
                    e);
        }
    }

    /** After any failure the row may have changed, so the transaction must not commit. */
    private <T> T write(CounterKey key, Target target, Write<T> write) {
        ConnectionHolder holder = transaction.connection();
        if (holder == null || transaction.isReadOnly()) {
            throw noTransaction(key, holder == null ? "none is open" : "the open one is read-only");
        }
        int seconds = secondsLeft(holder);
        try {
            if (holder.getConnection().getAutoCommit()) {
                throw noTransaction(key, "its connection commits each statement by itself");
            }
            return transaction.write(
                    holder, key.tag(), seconds, (dialect, connection) -> write.on(dialect, connection, seconds));
        } catch (SQLException e) {
            transaction.markForRollback(holder);
            throw failure(key, target, e, seconds);
        }
    }

    private int secondsLeft(ConnectionHolder holder) {
        int seconds = (int) Math.max(1, (timeout.toMillis() + 999) / 1000);
        return holder.hasTimeout() ? Math.min(seconds, holder.getTimeToLiveInSeconds()) : seconds;
    }

    private static IdGenerationException noTransaction(CounterKey key, String why) {
        return new IdGenerationException(
                "Tag " + quote(key.tag()) + " is gapless, so it needs a writable transaction on"
                        + " the application's primary DataSource, but " + why
                        + ". Call it from the @Transactional method that saves the document. A listener that runs after a commit or rollback needs REQUIRES_NEW.");
    }

    private static RuntimeException failure(CounterKey key, Target target, SQLException e, int seconds) {
        String table = target.table();
        String state = Objects.toString(e.getSQLState(), "");
        String what = "Tag " + quote(key.tag()) + " " + target.failed() + key.inWords()
                + ", and the transaction is marked for rollback. ";
        if (e instanceof SQLTimeoutException
                || CONTENDED.contains(state)
                || CONTENDED_ON_MYSQL.contains(e.getErrorCode())) {
            return new CannotAcquireLockException(
                    what + "Another transaction has the " + target.row() + ", for more than " + seconds
                            + " s (id-starter.timeout) or in conflict with this one. Run the whole transaction again."
                            + " A REQUIRES_NEW transaction can't take from a series that the outer one has used.",
                    e);
        }
        if (state.equals(SeriesRows.NO_PRIMARY_KEY)) {
            return new IdGenerationException(
                    what + "The table " + table
                            + " in the database and schema of this transaction lacks its primary key,"
                            + " without which numbers would repeat. A copy made by CREATE TABLE ... AS SELECT has none. Run: ALTER TABLE "
                            + table + " ADD PRIMARY KEY " + target.primaryKey(),
                    e);
        }
        if (state.equals(SeriesRows.SHARED_ROW)) {
            return new IdGenerationException(what + e.getMessage(), e);
        }
        return state.startsWith("42") || state.startsWith("25")
                ? new IdGenerationException(
                        what + "It needs to write to the table " + table
                                + " in the database and schema of this transaction. Check that the table is there, that"
                                + " the user may select, insert and update, and that the database is not read-only. The database said: "
                                + quote(String.valueOf(e.getMessage())) + ".",
                        e)
                : new StoreUnavailableException(
                        what + "Check the database, and run the whole transaction again. Cause: " + quote(e.toString())
                                + ".",
                        e);
    }
}
