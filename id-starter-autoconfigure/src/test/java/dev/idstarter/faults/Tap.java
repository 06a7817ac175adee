package dev.idstarter.faults;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.testservers.Database;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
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

/** Real connections, with a record of their statements and a hand on the commit of a chosen transaction. */
final class Tap extends AbstractDataSource {

    /** Takes the place of a commit. */
    interface Commit {
        void run(Connection real) throws SQLException;
    }

    record Sent(String sql, boolean inTransaction) {}

    /** A commit that has happened, and whose reply arrives once {@code released} is counted down. */
    record Held(CountDownLatch reached, CountDownLatch released) {}

    private record Trap(String statement, Commit commit) {}

    final Queue<Sent> sent = new ConcurrentLinkedQueue<>();
    final Set<Connection> open = ConcurrentHashMap.newKeySet();

    private final Database database;
    private final AtomicReference<Trap> trap = new AtomicReference<>();

    Tap(Database database) {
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
        trap.set(new Trap(statement, commit));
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
            return method.getName().equals("createStatement")
                    ? proxy(Statement.class, (self, call, with) -> forward(real, transaction, call, result, with))
                    : result;
        });
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        return getConnection();
    }

    private void commit(Connection real, List<String> transaction) throws SQLException {
        Trap armed = trap.get();
        boolean matches = armed != null && transaction.stream().anyMatch(sql -> sql.contains(armed.statement()));
        transaction.clear();
        if (matches && trap.compareAndSet(armed, null)) {
            armed.commit().run(real);
        } else {
            real.commit();
        }
    }

    private Object forward(Connection real, List<String> transaction, Method method, Object target, Object[] args)
            throws Throwable {
        if (method.getName().matches("prepare.*|execute.*") && args != null && args[0] instanceof String sql) {
            sent.add(new Sent(sql, !real.getAutoCommit()));
            transaction.add(sql);
        }
        try {
            return method.invoke(target, args);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(Tap.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
