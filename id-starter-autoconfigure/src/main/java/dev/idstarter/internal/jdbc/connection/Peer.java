package dev.idstarter.internal.jdbc.connection;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;

/** What a connection leads to. It is read once and kept, since a driver may build its metadata anew at each call. */
record Peer(Dialect dialect, String url) {

    static Peer of(Connection connection) throws SQLException {
        DatabaseMetaData metaData = connection.getMetaData();
        return new Peer(Dialect.named(metaData.getDatabaseProductName()), String.valueOf(metaData.getURL()));
    }
}
