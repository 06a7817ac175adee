package dev.idstarter.faults;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.testservers.Database;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.jdbc.datasource.AbstractDataSource;

/**
 * Real connections, with a record of their statements and a hand on the commit of a chosen transaction. A prepared
 * statement that commits itself counts as one.
 */
final class TappedDataSource extends AbstractDataSource {

    /** Takes the place of a commit. */
    interface Commit {
        void run(Connection real) throws SQLException;
    }

    record Sent(String sql, boolean inTransaction) {}

    /** A commit that has happened, and whose reply arrives once {@code released} is counted down. */
    record Held(CountDownLatch reached, CountDownLatch released) {}

    private record Trap(String statement, Commit ofTransaction, Commit ofStatement) {}

    final Queue<Sent> sent = new ConcurrentLinkedQueue<>();
    final Set<Connection> open = ConcurrentHashMap.newKeySet();

    private final Database database;
    private final AtomicReference<Trap> trap = new AtomicReference<>();

    TappedDataSource(Database database) {
        this.database = database;
    }

    /** A pool that has not connected yet, so that all connections are the starter's private ones. */
    HikariDataSource behindHikari() {
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(this);
        return pool;
    }

    /** Once, for the next transaction with a statement that contains the text. */
    void atCommitOf(String statement, Commit commit) {
        trap.set(new Trap(statement, commit, commit));
    }

    /** As {@link #atCommitOf}, for a client that says no more. A statement that commits itself needs no further word. */
    void fallSilentAfter(String statement, Commit silence) {
        trap.set(new Trap(statement, silence, real -> {
            real.commit();
            silence.run(real);
        }));
    }

    boolean isArmed() {
        return trap.get() != null;
    }

    Held holdReplyTo(String statement) {
        Held held = new Held(new CountDownLatch(1), new CountDownLatch(1));
        atCommitOf(statement, real -> {
            real.commit();
            held.reached().countDown();
            Calls.hang(held.released());
        });
        return held;
    }

    long count(String statement) {
        return sent.stream().filter(one -> one.sql().contains(statement)).count();
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection real = database.connect();
        open.add(real);
        List<String> transaction = new ArrayList<>();
        return proxy(Connection.class, (proxy, method, args) -> {
            if (method.getName().equals("close")) {
                open.remove(real);
            }
            if (method.getName().equals("commit")) {
                commit(real, transaction);
                return null;
            }
            Object result = forward(real, transaction, method, real, args);
            return switch (method.getName()) {
                case "createStatement" ->
                    proxy(Statement.class, (self, call, with) -> forward(real, transaction, call, result, with));
                case "prepareStatement" ->
                    proxy(
                            PreparedStatement.class,
                            (self, call, with) -> call.getName().startsWith("execute") && real.getAutoCommit()
                                    ? executeAlone(real, (String) args[0], call, result)
                                    : invoke(call, result, with));
                default -> result;
            };
        });
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        return getConnection();
    }

    private Trap sprungBy(List<String> statements) {
        Trap armed = trap.get();
        boolean matches = armed != null && statements.stream().anyMatch(sql -> sql.contains(armed.statement()));
        return matches && trap.compareAndSet(armed, null) ? armed : null;
    }

    private void commit(Connection real, List<String> transaction) throws SQLException {
        Trap sprung = sprungBy(transaction);
        transaction.clear();
        if (sprung != null) {
            sprung.ofTransaction().run(real);
        } else {
            real.commit();
        }
    }

    /** A trapped statement gets a transaction, so that the trap decides whether it commits. */
    private Object executeAlone(Connection real, String sql, Method execute, Object statement) throws Throwable {
        Trap sprung = sprungBy(List.of(sql));
        if (sprung == null) {
            return invoke(execute, statement, null);
        }
        real.setAutoCommit(false);
        try {
            Object result = invoke(execute, statement, null);
            sprung.ofStatement().run(real);
            return result;
        } finally {
            real.rollback();
            real.setAutoCommit(true);
        }
    }

    private Object forward(Connection real, List<String> transaction, Method method, Object target, Object[] args)
            throws Throwable {
        if (method.getName().matches("prepare.*|execute.*") && args != null && args[0] instanceof String sql) {
            sent.add(new Sent(sql, !real.getAutoCommit()));
            if (!real.getAutoCommit()) {
                transaction.add(sql);
            }
        }
        return invoke(method, target, args);
    }

    private static Object invoke(Method method, Object target, Object[] args) throws Throwable {
        try {
            return method.invoke(target, args);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(
                Proxy.newProxyInstance(TappedDataSource.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
