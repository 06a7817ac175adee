package dev.idstarter.internal.jdbc;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.internal.SetupException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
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
        String sessionLimits(Patience patience) {
            return "SET SESSION innodb_lock_wait_timeout = " + patience.statementSeconds() + ", lock_wait_timeout = "
                    + patience.statementSeconds() + ", wait_timeout = " + (patience.idleSeconds() + 2)
                    + " /*M!100300 , idle_transaction_timeout = " + (patience.statementSeconds() + 1) + " */";
        }

        @Override
        @Nullable
        String presentLimits(JdbcTemplate jdbc) {
            return jdbc.queryForObject("""
                    SELECT CONCAT('SET SESSION innodb_lock_wait_timeout = ', @@innodb_lock_wait_timeout,
                      ', lock_wait_timeout = ', @@lock_wait_timeout, ', wait_timeout = ', @@wait_timeout
                      /*M!100300 , ', idle_transaction_timeout = ', @@idle_transaction_timeout */)""", String.class);
        }

        @Override
        List<String> risks(JdbcTemplate jdbc) {
            return jdbc.queryForList("""
                    SELECT 'The database can lose acknowledged commits in a crash. Set innodb_flush_log_at_trx_commit to 1.'
                    FROM DUAL WHERE @@innodb_flush_log_at_trx_commit NOT IN (1, 3) UNION ALL
                    SELECT 'The database can roll back acknowledged commits after a power cut. Set sync_binlog to 1.'
                    FROM DUAL WHERE @@log_bin = 1 AND @@sync_binlog <> 1""", String.class);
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
            return "SET LOCAL statement_timeout = " + patience.statementSeconds() * 1000
                    + "; SET LOCAL idle_in_transaction_session_timeout = " + patience.networkMillis();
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
     * Makes the server end this node's waits for locks, and free its locks if it is cut off in a transaction. Run once on
     * a connection; null if there is nothing to run.
     */
    @Nullable
    String sessionLimits(Patience patience) {
        return null;
    }

    /** The statement that will undo {@link #sessionLimits} on a borrowed connection. */
    @Nullable
    String presentLimits(JdbcTemplate jdbc) {
        return null;
    }

    /** Like {@link #sessionLimits}, but run first in each transaction. */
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
