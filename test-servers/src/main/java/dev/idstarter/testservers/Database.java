package dev.idstarter.testservers;

import dev.idstarter.testservers.SqlServer.Kind;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** A database on a {@link SqlServer}, and the way in. */
public record Database(Kind kind, int port, String name, String user, String password) {

    /** The JDBC URL. It has a query, so more parameters can follow an ampersand. */
    public String url() {
        return kind.url(port, name);
    }

    /** The JDBC URL by way of a proxy, with every statement sent as text for the proxy to match. */
    public String urlThrough(TcpProxy proxy) {
        return kind.url(proxy.port(), name) + (kind == Kind.POSTGRESQL ? "&prepareThreshold=0" : "");
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(url(), user, password);
    }

    /** Runs and commits each statement in turn. */
    public void execute(String... statements) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
