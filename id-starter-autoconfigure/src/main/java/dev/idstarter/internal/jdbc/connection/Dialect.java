package dev.idstarter.internal.jdbc.connection;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.store.Risk;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.DatabaseDriver;
import org.springframework.jdbc.core.JdbcTemplate;

/** What differs between the supported databases. */
public enum Dialect {

    /** Also MariaDB. */
    MYSQL("mysql", "SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000") {
        @Override
        public String quoted(String column) {
            return "`" + column + "`";
        }

        @Override
        public String widen(String table, String column, boolean nullable) {
            return "ALTER TABLE " + table + " MODIFY " + column + " bigint" + (nullable ? "" : " NOT NULL")
                    + " DEFAULT 0";
        }

        /** Only MariaDB can time out an idle transaction alone. On MySQL any session ends when its node falls silent. */
        @Override
        Map<String, Integer> sessionLimits(Connection connection, Timeouts timeouts, boolean mayDisconnect)
                throws SQLException {
            Map<String, Integer> limits = new TreeMap<>(Map.of(
                    "innodb_lock_wait_timeout", timeouts.statementSeconds(),
                    "lock_wait_timeout", timeouts.statementSeconds()));
            if (mayDisconnect) {
                limits.put("wait_timeout", timeouts.idleSeconds() + 2);
                if (connection.getMetaData().getDatabaseProductVersion().contains("MariaDB")) {
                    limits.put("idle_transaction_timeout", timeouts.statementSeconds() + 1);
                }
            }
            return limits;
        }

        /** A Galera node otherwise answers even a locking read before it has applied the other nodes' commits. */
        @Override
        Map<String, Integer> clusterSettings(JdbcTemplate jdbc) {
            return jdbc.query("SHOW VARIABLES LIKE 'wsrep_on'", (row, i) -> row.getString(2))
                            .contains("ON")
                    ? Map.of("wsrep_sync_wait", 7)
                    : Map.of();
        }

        @Override
        void requireUsableServer(JdbcTemplate jdbc) {
            jdbc.query("SELECT @@log_bin, @@sql_log_bin, @@binlog_format", row -> {
                if (row.getBoolean(1) && row.getBoolean(2) && "STATEMENT".equals(row.getString(3))) {
                    throw new SetupException(
                            "The database's binlog_format is STATEMENT, under which InnoDB refuses the READ COMMITTED"
                                    + " writes that reserve numbers.",
                            "Set binlog_format to ROW or MIXED, on the server or for the sessions of an"
                                    + " @IdDataSource.");
                }
            });
        }

        @Override
        public List<Risk> risks(JdbcTemplate jdbc) {
            List<Risk> risks = new ArrayList<>();
            jdbc.query("SELECT @@innodb_flush_log_at_trx_commit, @@log_bin, @@sync_binlog", row -> {
                String flush = "Set innodb_flush_log_at_trx_commit to 1.";
                if (row.getInt(1) == 0) {
                    risks.add(Risk.refusal("The database loses acknowledged commits when its process dies.", flush));
                } else if (row.getInt(1) == 2) {
                    risks.add(Risk.warning("The database can lose acknowledged commits in a power cut.", flush));
                }
                if (row.getBoolean(2) && row.getLong(3) != 1) {
                    risks.add(Risk.warning(
                            "The database can roll back acknowledged commits after a power cut.",
                            "Set sync_binlog to 1."));
                }
            });
            return risks;
        }

        @Override
        @Nullable
        public String plainEngine(JdbcTemplate jdbc, String table) {
            int dot = table.indexOf('.');
            String name = table.substring(dot + 1);
            String from = dot < 0 ? "" : " FROM " + table.substring(0, dot);
            for (Map<String, @Nullable Object> row :
                    jdbc.queryForList("SHOW TABLE STATUS" + from + " LIKE '" + name + "'")) {
                String engine = String.valueOf(row.get("Engine"));
                if (name.equalsIgnoreCase(String.valueOf(row.get("Name")))
                        && engine.matches("(?i)MyISAM|MRG_MyISAM|Aria|MEMORY|CSV")) {
                    return engine;
                }
            }
            return null;
        }
    },

    POSTGRESQL("postgresql", "SELECT CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS bigint)") {
        /** Behind PgBouncer a session's settings would reach the application. */
        @Override
        boolean isolatesSession(int isolation) {
            return false;
        }

        /**
         * A lone statement can't ask for the full commit. Its only limit is a cancellation, which ends a wait for a
         * standby with a commit that only a warning tells from a durable one.
         */
        @Override
        boolean beginTransaction(JdbcTemplate jdbc, Timeouts timeouts, int isolation) {
            if (isolation != Connection.TRANSACTION_READ_COMMITTED) {
                jdbc.execute("SET LOCAL transaction_isolation = 'read committed'");
            }
            String settings = """
                    SELECT current_setting('synchronous_commit') NOT IN ('off', 'local')
                        AND current_setting('synchronous_standby_names') = ''
                        AND current_setting('client_min_messages') <> 'error',
                      %s, set_config('client_min_messages', 'warning', true), set_config('statement_timeout', '%s', true),
                      set_config('idle_in_transaction_session_timeout', '%s', true)""".formatted(FULL_COMMIT, timeouts.statementSeconds() * 1000, timeouts.networkMillis());
            return Boolean.TRUE.equals(jdbc.queryForObject(settings, (row, i) -> row.getBoolean(1)));
        }

        /** The text of the warning is in the server's language. A mere notice has a state of the class 00. */
        @Override
        void requireDurable(Warnings reply) throws SQLException {
            for (SQLWarning warning = reply.first(); warning != null; warning = warning.getNextWarning()) {
                if (!String.valueOf(warning.getSQLState()).startsWith("00")) {
                    throw new SQLException(
                            "PostgreSQL answered a commit with a warning, so a failover may lose the commit. Check its"
                                    + " synchronous standby. It said: " + quote(String.valueOf(warning.getMessage())),
                            OUTCOME_UNKNOWN);
                }
            }
        }

        @Override
        int queryTimeout(Timeouts timeouts) {
            return timeouts.statementSeconds();
        }

        @Override
        public List<Risk> tableRisks(JdbcTemplate jdbc, String table) {
            String persistence = jdbc.queryForObject(
                    "SELECT relpersistence FROM pg_class WHERE oid = to_regclass(?)", String.class, table);
            return "u".equals(persistence)
                    ? List.of(Risk.refusal(
                            "Table " + table + " is UNLOGGED, so a crash or a failover empties it.",
                            "Run: ALTER TABLE " + table + " SET LOGGED;"))
                    : List.of();
        }

        @Override
        public List<Risk> risks(JdbcTemplate jdbc) {
            return "off".equals(jdbc.queryForObject("SELECT current_setting('fsync')", String.class))
                    ? List.of(Risk.warning(
                            "The database can lose acknowledged commits in a power cut.", "Set fsync to on."))
                    : List.of();
        }
    },

    H2("h2", "SELECT CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000 AS bigint)") {
        @Override
        public List<Risk> risks(JdbcTemplate jdbc) {
            return jdbc.query(
                    """
                    SELECT DISTINCT 1 FROM INFORMATION_SCHEMA.SETTINGS
                    WHERE SETTING_NAME = 'WRITE_DELAY' AND SETTING_VALUE <> '0' AND DATABASE_PATH() IS NOT NULL""",
                    (row, i) -> Risk.warning(
                            "H2 loses recent commits when its process is killed.", "Add ;WRITE_DELAY=0 to its URL."));
        }
    };

    /** Those of a statement or connection. MySQL's drivers fetch them with a query, so they are read only on need. */
    interface Warnings {
        @Nullable
        SQLWarning first() throws SQLException;
    }

    /** Has PostgreSQL wait for its disk and its synchronous standbys at the commit of this transaction. */
    static final String FULL_COMMIT = "CASE WHEN current_setting('synchronous_commit') IN ('off', 'local')"
            + " THEN set_config('synchronous_commit', 'on', true) END";

    static final String OUTCOME_UNKNOWN = "08007";

    public final String script;
    public final String timeQuery;

    Dialect(String platform, String timeQuery) {
        this.script = "dev/idstarter/jdbc/schema-" + platform + ".sql";
        this.timeQuery = timeQuery;
    }

    public static Dialect of(Connection connection) throws SQLException {
        return named(connection.getMetaData().getDatabaseProductName());
    }

    static Dialect named(String product) {
        return switch (DatabaseDriver.fromProductName(product)) {
            case MYSQL, MARIADB -> MYSQL;
            case POSTGRESQL -> POSTGRESQL;
            case H2 -> H2;
            default ->
                throw new SetupException(
                        "The database " + quote(product) + " is not supported for counters.",
                        "Use MySQL, MariaDB, PostgreSQL or H2, through @IdDataSource if need be; or give segment tags"
                                + " store: redis, or store: custom with a SegmentSource bean.");
        };
    }

    /** Also for a connection to a database that is not supported. */
    static boolean isMySql(Connection connection) throws SQLException {
        DatabaseDriver driver =
                DatabaseDriver.fromProductName(connection.getMetaData().getDatabaseProductName());
        return driver == DatabaseDriver.MYSQL || driver == DatabaseDriver.MARIADB;
    }

    public String quoted(String column) {
        return "\"" + column + "\"";
    }

    /** It keeps NULLs, since a lost value that became 0 would be issued again. */
    public String widen(String table, String column, boolean nullable) {
        return "ALTER TABLE " + table + " ALTER COLUMN " + column + " SET DATA TYPE bigint";
    }

    /**
     * The session variables that make the server end this node's waits for locks, and free its locks if it is cut off in
     * a transaction.
     *
     * @param mayDisconnect whether to include those that end the session
     */
    Map<String, Integer> sessionLimits(Connection connection, Timeouts timeouts, boolean mayDisconnect)
            throws SQLException {
        return Map.of();
    }

    /** The session variables with which a cluster of primaries behaves as one server. */
    Map<String, Integer> clusterSettings(JdbcTemplate jdbc) {
        return Map.of();
    }

    /** Whether a session of this isolation level is to be switched to READ COMMITTED as a whole. */
    boolean isolatesSession(int isolation) {
        return isolation != Connection.TRANSACTION_READ_COMMITTED;
    }

    /**
     * Sets, for one transaction, the limits and the isolation that are not set on the session.
     *
     * @return whether a statement that commits itself would be as safe on this server
     */
    boolean beginTransaction(JdbcTemplate jdbc, Timeouts timeouts, int isolation) {
        return true;
    }

    /** Throws if the warnings that came with a commit leave it open whether the commit will last. */
    void requireDurable(Warnings reply) throws SQLException {}

    /** The seconds after which the driver cancels a statement outside a transaction; -1 if the session has a limit. */
    int queryTimeout(Timeouts timeouts) {
        return -1;
    }

    /** Refuses a server that would reject every reservation. */
    void requireUsableServer(JdbcTemplate jdbc) {}

    /** How an existing table can lose a commit. */
    public List<Risk> tableRisks(JdbcTemplate jdbc, String table) {
        return List.of();
    }

    /** The settings that can lose a commit. */
    public abstract List<Risk> risks(JdbcTemplate jdbc);

    /** The table's storage engine if that has no transactions; otherwise null. */
    @Nullable
    public String plainEngine(JdbcTemplate jdbc, String table) {
        return null;
    }
}
