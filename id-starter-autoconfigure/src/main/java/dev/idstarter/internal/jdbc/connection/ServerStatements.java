package dev.idstarter.internal.jdbc.connection;

import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.conf.PropertySet;
import com.mysql.cj.conf.RuntimeProperty;
import com.mysql.cj.jdbc.ConnectionImpl;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.ArgumentPreparedStatementSetter;

/**
 * One connection's frequent statements, prepared once on a MySQL server, where parsing is a tenth of their time.
 *
 * <p>The driver's switch for that would reach every statement, and make a lax server reject text that it otherwise stores.
 */
final class ServerStatements {

    private final ConnectionImpl connection;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();

    private ServerStatements(ConnectionImpl connection) {
        this.connection = connection;
    }

    /**
     * Null if the application has turned prepared statements off, and unless the connection stays the same. Behind a wrapper,
     * with several hosts or after a reconnect, a kept statement could run uncommitted, or be taken for another.
     */
    static @Nullable ServerStatements of(Connection connection) {
        if (!(connection instanceof ConnectionImpl plain)) {
            return null;
        }
        PropertySet settings = plain.getPropertySet();
        RuntimeProperty<Boolean> wanted = settings.getBooleanProperty(PropertyKey.useServerPrepStmts);
        boolean reconnects =
                settings.getBooleanProperty(PropertyKey.autoReconnect).getValue()
                        || settings.getBooleanProperty(PropertyKey.autoReconnectForPools)
                                .getValue();
        return reconnects || (wanted.isExplicitlySet() && !wanted.getValue()) ? null : new ServerStatements(plain);
    }

    /** The text must be one of a few: the server's limit on prepared statements is shared with the application. */
    int update(String sql, @Nullable Object... args) throws SQLException {
        PreparedStatement statement = prepared.get(sql);
        if (statement == null) {
            statement = prepare(sql);
            prepared.put(sql, statement);
        }
        new ArgumentPreparedStatementSetter(args).setValues(statement);
        return statement.executeUpdate();
    }

    private PreparedStatement prepare(String sql) throws SQLException {
        try {
            return connection.serverPrepareStatement(sql);
        } catch (SQLException e) {
            if (connection.isClosed()) {
                throw e;
            }
            // The server is at its limit, or a proxy knows only text. The update will report any other cause.
            return connection.clientPrepareStatement(sql);
        }
    }
}
