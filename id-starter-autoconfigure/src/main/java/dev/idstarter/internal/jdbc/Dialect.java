package dev.idstarter.internal.jdbc;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.jdbc.DatabaseDriver;
import org.springframework.jdbc.core.JdbcTemplate;

/** What differs between the supported databases. */
enum Dialect {

    /** Also MariaDB. */
    MYSQL("mysql", "SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000") {
        @Override
        String quoted(String column) {
            return "`" + column + "`";
        }

        @Override
        String widen(String table, String column, boolean nullable) {
            return "ALTER TABLE " + table + " MODIFY " + column + " bigint" + (nullable ? "" : " NOT NULL")
                    + " DEFAULT 0";
        }

        /** Only MariaDB can time out an idle transaction alone. On MySQL any session ends when its node falls silent. */
        @Override
        Map<String, Integer> sessionLimits(Connection connection, Patience patience) throws SQLException {
            Map<String, Integer> limits = new TreeMap<>(Map.of(
                    "innodb_lock_wait_timeout", patience.statementSeconds(),
                    "lock_wait_timeout", patience.statementSeconds(),
                    "wait_timeout", patience.idleSeconds() + 2));
            if (connection.getMetaData().getDatabaseProductVersion().contains("MariaDB")) {
                limits.put("idle_transaction_timeout", patience.statementSeconds() + 1);
            }
            return limits;
        }

        @Override
        List<String> risks(JdbcTemplate jdbc) {
            List<String> risks = new ArrayList<>();
            jdbc.query("SELECT @@innodb_flush_log_at_trx_commit, @@log_bin, @@sync_binlog", row -> {
                if (row.getInt(1) != 1 && row.getInt(1) != 3) {
                    risks.add("The database can lose acknowledged commits in a crash."
                            + " Set innodb_flush_log_at_trx_commit to 1.");
                }
                if (row.getBoolean(2) && row.getLong(3) != 1) {
                    risks.add(
                            "The database can roll back acknowledged commits after a power cut. Set sync_binlog to 1.");
                }
            });
            return risks;
        }

        @Override
        @Nullable
        String plainEngine(JdbcTemplate jdbc, String table) {
            for (Map<String, @Nullable Object> row : jdbc.queryForList("SHOW CREATE TABLE " + table)) {
                Matcher engine = Pattern.compile(
                                "\\) ENGINE=(MyISAM|MRG_MyISAM|Aria|MEMORY|CSV)", Pattern.CASE_INSENSITIVE)
                        .matcher(String.valueOf(row.get("Create Table")));
                if (engine.find()) {
                    return engine.group(1);
                }
            }
            return null;
        }
    },

    POSTGRESQL("postgresql", "SELECT CAST(EXTRACT(EPOCH FROM clock_timestamp()) * 1000 AS bigint)") {
        /** Local to the transaction, since behind PgBouncer a session's settings would reach the application. */
        @Override
        String transactionLimits(Patience patience) {
            return "SELECT set_config('statement_timeout', '" + patience.statementSeconds() * 1000
                    + "', true), set_config('idle_in_transaction_session_timeout', '" + patience.networkMillis()
                    + "', true)";
        }

        @Override
        List<String> risks(JdbcTemplate jdbc) {
            return jdbc.queryForList("""
                    SELECT 'The database can lose acknowledged commits in a crash. Set ' || name || ' to on.'
                    FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit') AND setting = 'off'""", String.class);
        }
    },

    H2("h2", "SELECT CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000 AS bigint)") {
        @Override
        List<String> risks(JdbcTemplate jdbc) {
            return jdbc.queryForList("""
                    SELECT DISTINCT 'H2 loses recent commits when its process is killed. Add ;WRITE_DELAY=0 to its URL.'
                    FROM INFORMATION_SCHEMA.SETTINGS
                    WHERE SETTING_NAME = 'WRITE_DELAY' AND SETTING_VALUE <> '0' AND DATABASE_PATH() IS NOT NULL""", String.class);
        }
    };

    final String script;
    final String timeQuery;

    Dialect(String platform, String timeQuery) {
        this.script = "dev/idstarter/jdbc/schema-" + platform + ".sql";
        this.timeQuery = timeQuery;
    }

    static Dialect of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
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

    String quoted(String column) {
        return "\"" + column + "\"";
    }

    /** It keeps NULLs, since a lost value that became 0 would be issued again. */
    String widen(String table, String column, boolean nullable) {
        return "ALTER TABLE " + table + " ALTER COLUMN " + column + " SET DATA TYPE bigint";
    }

    /**
     * The session variables that make the server end this node's waits for locks, and free its locks if it is cut off in
     * a transaction.
     */
    Map<String, Integer> sessionLimits(Connection connection, Patience patience) throws SQLException {
        return Map.of();
    }

    /** A statement to the same end, run first in each transaction; null if there is none. */
    @Nullable
    String transactionLimits(Patience patience) {
        return null;
    }

    /** The settings that can lose a commit, each as a sentence. */
    abstract List<String> risks(JdbcTemplate jdbc);

    /** The table's storage engine if that has no transactions; otherwise null. */
    @Nullable
    String plainEngine(JdbcTemplate jdbc, String table) {
        return null;
    }
}
