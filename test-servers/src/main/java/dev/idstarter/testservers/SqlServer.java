package dev.idstarter.testservers;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** A real SQL server that syncs each commit. It speaks no TLS, so a {@link TcpProxy} can read requests. */
public abstract class SqlServer extends ServerProcess {

    public enum Kind {
        MYSQL("jdbc:mysql://%s:%s/%s?sslMode=DISABLED&allowPublicKeyRetrieval=true"),
        MARIADB("jdbc:mariadb://%s:%s/%s?sslMode=disable"),
        POSTGRESQL("jdbc:postgresql://%s:%s/%s?sslmode=disable");

        private final String url;

        Kind(String url) {
            this.url = url;
        }

        String url(int port, String database) {
            return url.formatted(Loopback.HOST, port, database);
        }
    }

    private static final Map<Kind, SqlServer> SHARED = new ConcurrentHashMap<>();

    private final Kind kind;
    private final AtomicInteger databases = new AtomicInteger();

    SqlServer(Kind kind) {
        this.kind = kind;
    }

    /** Starts a server of the caller's own. Options such as {@code --max_connections=5} override the defaults. */
    public static SqlServer start(Kind kind, String... options) {
        SqlServer server = switch (kind) {
            case MYSQL -> MySqlServer.mysql(List.of(options));
            case MARIADB -> MySqlServer.mariadb(List.of(options));
            case POSTGRESQL -> PostgresServer.create(List.of(options));
        };
        server.restart();
        return server;
    }

    /** Starts a streaming copy of a PostgreSQL server, which {@code SELECT pg_promote()} makes a primary. */
    public static SqlServer startStandbyOf(SqlServer primary) {
        SqlServer server = PostgresServer.standbyOf(primary);
        server.restart();
        return server;
    }

    /** This JVM's one server of the kind, for tests that don't freeze, kill, reconfigure or close it. */
    public static SqlServer shared(Kind kind) {
        return SHARED.computeIfAbsent(kind, SqlServer::start);
    }

    public final Kind kind() {
        return kind;
    }

    /** Creates an empty database, and a user who has every right on it and no other. */
    public final Database newDatabase() {
        String name = "db" + databases.incrementAndGet();
        Database database = new Database(kind, port(), name, name + "_user", name + "-secret");
        admin().execute(creationOf(database));
        return database;
    }

    /** The server's own database, as the superuser. */
    public abstract Database admin();

    abstract String[] creationOf(Database database);

    @Override
    protected final void probe() throws SQLException {
        admin().connect().close();
    }
}
