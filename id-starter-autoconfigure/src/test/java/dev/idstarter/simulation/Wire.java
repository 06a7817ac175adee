package dev.idstarter.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.IdGenerationException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisScriptingCommands;
import org.springframework.data.redis.connection.RedisServerCommands;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/**
 * One node's connections to the stores. A call is one transaction or one script, so to cut the wire between two calls leaves
 * the stores as a kill of the process would.
 */
final class Wire {

    private final Stores stores;
    private final AtomicInteger writes = new AtomicInteger();
    private volatile boolean cut;
    private int callsUntilAction;
    private Runnable action;

    private interface Handler {
        Object handle(Method method, Object[] args) throws Throwable;
    }

    Wire(Stores stores) {
        this.stores = stores;
    }

    /** Runs the action when that many calls have ended, before the node learns the last one's result. */
    synchronized void after(int calls, Runnable action) {
        this.callsUntilAction = calls;
        this.action = action;
    }

    /** Waits for an action that has begun, and drops one that has not. */
    synchronized void disarm() {
        callsUntilAction = 0;
    }

    private void end() {
        stores.calls.release();
        synchronized (this) {
            if (callsUntilAction > 0 && --callsUntilAction == 0) {
                action.run();
            }
        }
    }

    void cut() {
        cut = true;
    }

    boolean isCut() {
        return cut;
    }

    /** How many calls may have changed a store. */
    int writes() {
        return writes.get();
    }

    private void begin() {
        stores.calls.acquireUninterruptibly();
        if (cut) {
            stores.calls.release();
            // Of the one type that the starter does not try again, which would only cost time.
            throw new IdGenerationException("The node has been killed.");
        }
    }

    /** It passes for a Hikari pool, so that the starter keeps connections of its own, as in most applications. */
    DataSource dataSource() {
        DataSource driver = new DelegatingDataSource(stores.pool) {
            @Override
            public Connection getConnection() throws SQLException {
                return proxy(Connection.class, new WatchedConnection(super.getConnection()));
            }
        };
        HikariDataSource pool = new HikariDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                return driver.getConnection();
            }
        };
        pool.setDataSource(driver);
        return pool;
    }

    /** A call begins with a prepared statement, and ends with its transaction. Plain statements only read. */
    private final class WatchedConnection implements Handler {

        private static final Set<String> ENDS = Set.of("commit", "rollback", "close");

        private final Connection connection;
        private boolean inCall;

        WatchedConnection(Connection connection) {
            this.connection = connection;
        }

        @Override
        public Object handle(Method method, Object[] args) throws Throwable {
            // Start-up probes each table with an update that changes nothing.
            if (method.getName().equals("prepareStatement")
                    && args[0] instanceof String sql
                    && !sql.contains("SET tag = tag")) {
                if (!inCall) {
                    begin();
                    inCall = true;
                }
                writes.addAndGet(sql.startsWith("SELECT") || sql.contains("SET stops = stops WHERE") ? 0 : 1);
                Object statement = invoke(connection, method, args);
                return connection.getAutoCommit()
                        ? proxy(PreparedStatement.class, (used, with) -> endingCall(statement, used, with))
                        : statement;
            }
            return endingCall(connection, method, args);
        }

        private Object endingCall(Object target, Method method, Object[] args) throws Throwable {
            try {
                return invoke(target, method, args);
            } finally {
                if (inCall && args == null && ENDS.contains(method.getName())) {
                    inCall = false;
                    end();
                }
            }
        }
    }

    RedisConnectionFactory redisFactory() {
        return proxy(RedisConnectionFactory.class, (method, args) -> {
            Object result = invoke(stores.redisFactory, method, args);
            return result instanceof RedisConnection connection ? watched(connection) : result;
        });
    }

    private RedisConnection watched(RedisConnection connection) {
        return proxy(RedisConnection.class, (method, args) -> {
            if (method.getName().equals("serverCommands")) {
                // As a hosted server that won't tell its settings. To parse them would take a tenth of each start.
                return proxy(RedisServerCommands.class, (question, with) -> new Properties());
            }
            Object result = invoke(connection, method, args);
            return method.getName().equals("scriptingCommands") ? watched((RedisScriptingCommands) result) : result;
        });
    }

    private RedisScriptingCommands watched(RedisScriptingCommands commands) {
        return proxy(RedisScriptingCommands.class, (method, args) -> {
            String operation = new String(((byte[][]) args[3])[(int) args[2]], UTF_8);
            begin();
            try {
                writes.addAndGet(operation.equals("read") || operation.equals("time") ? 0 : 1);
                return invoke(commands, method, args);
            } finally {
                end();
            }
        });
    }

    private static <T> T proxy(Class<T> type, Handler handler) {
        return type.cast(Proxy.newProxyInstance(
                Wire.class.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, args) -> method.getName().equals("equals")
                        ? (Object) (proxy == args[0])
                        : handler.handle(method, args)));
    }

    private static Object invoke(Object target, Method method, Object[] args) throws Throwable {
        try {
            return method.invoke(target, args);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
