package dev.idstarter.harness;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.SqlServer;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** An empty SQL database. Its nodes have a Hikari pool each, and create the tables unless told otherwise. */
public final class SqlBackend extends Backend {

    private final String url;
    private final String user;
    private final String password;
    private final SingleConnectionDataSource operator;

    public SqlBackend(String url, String user, String password) {
        this.url = url;
        this.user = user;
        this.password = password;
        this.operator = new SingleConnectionDataSource(url, user, password, true);
    }

    public static SqlBackend on(Database database) {
        return new SqlBackend(database.url(), database.user(), database.password());
    }

    public static SqlBackend on(SqlServer.Kind kind) {
        return on(SqlServer.shared(kind).newDatabase());
    }

    /** It lasts while the operator's connection is open. */
    public static SqlBackend h2() {
        SqlBackend backend = new SqlBackend("jdbc:h2:mem:" + UUID.randomUUID(), "sa", "");
        backend.sql().execute("SELECT 1");
        return backend;
    }

    /** A new pool such as an application has; it connects when it is first used. */
    public HikariDataSource pool() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setUsername(user);
        pool.setPassword(password);
        pool.setMaximumPoolSize(2);
        return pool;
    }

    @Override
    protected Node.Builder wire(Node.Builder node) {
        return node.with("jdbc.initialize-schema=always").bean("dataSource", DataSource.class, this::pool);
    }

    /** The operator's one connection. */
    public JdbcTemplate sql() {
        return new JdbcTemplate(operator);
    }

    /** Runs the statements in one transaction, so that no running node sees the state between two of them. */
    public void atOnce(String... statements) {
        new TransactionTemplate(new JdbcTransactionManager(operator))
                .executeWithoutResult(status -> List.of(statements).forEach(sql()::update));
    }

    /** Opens the operator's connection again, after its server has been restarted. */
    public void reconnect() {
        operator.resetConnection();
    }

    public boolean isMySqlFamily() {
        return url.startsWith("jdbc:mysql") || url.startsWith("jdbc:mariadb");
    }

    /** Runs the shipped script, as a user would. */
    public void runSchemaScript() {
        runScript("schema");
    }

    /** The two tables as teams already have them, without a state table. */
    public void createExistingTables() {
        boolean postgres = url.startsWith("jdbc:postgresql");
        sql().execute("CREATE TABLE leafsegment (biz_tag varchar(255), max_id bigint DEFAULT 0, step int DEFAULT 5000, "
                + (postgres ? "\"desc\"" : "`desc`") + " varchar(255), update_time "
                + (isMySqlFamily() ? "datetime)" : "timestamp)"));
        sql().execute("CREATE TABLE id_sequence (name varchar(50)" + (isMySqlFamily() ? " COLLATE utf8mb4_bin" : "")
                + " PRIMARY KEY, current_value int, increment int DEFAULT 5, cur_date date, default_value int,"
                + " seq_len int, prefix varchar(10))");
    }

    /** Rows {@code tag_0} to {@code tag_4} that hold 1 to 5 on that date, with length 8. */
    public void insertShards(String tag, String date, String prefix) {
        for (int k = 0; k < 5; k++) {
            sql().update(
                            "INSERT INTO id_sequence (name, current_value, increment, cur_date, default_value, seq_len, prefix)"
                                    + " VALUES (?, ?, 5, DATE '" + date + "', ?, 8, ?)",
                            tag + "_" + k,
                            k + 1,
                            k + 1,
                            prefix);
        }
    }

    public List<Map<String, Object>> rows(String table) {
        return sql().queryForList("SELECT * FROM " + table + " ORDER BY 1");
    }

    @Override
    public Long counter(String name) {
        List<Long> values = sql().queryForList("SELECT max_id FROM leafsegment WHERE biz_tag = ?", Long.class, name);
        if (values.size() > 1) {
            throw new AssertionError(values.size() + " rows for " + name);
        }
        return values.isEmpty() ? null : values.get(0);
    }

    @Override
    public void setCounter(String name, long value) {
        if (sql().update("UPDATE leafsegment SET max_id = ? WHERE biz_tag = ?", value, name) == 0) {
            sql().update("INSERT INTO leafsegment (biz_tag, max_id) VALUES (?, ?)", name, value);
        }
    }

    @Override
    public void deleteCounter(String name) {
        sql().update("DELETE FROM leafsegment WHERE biz_tag = ?", name);
    }

    @Override
    public String state(String tag, String field) {
        List<String> values =
                sql().queryForList("SELECT " + field + " FROM id_tag_state WHERE tag = ?", String.class, tag);
        return values.isEmpty() ? null : values.get(0);
    }

    @Override
    public void setState(String tag, String field, Object value) {
        sql().update("UPDATE id_tag_state SET " + field + " = ? WHERE tag = ?", value, tag);
    }

    @Override
    public void deleteState(String tag) {
        sql().update("DELETE FROM id_tag_state WHERE tag = ?", tag);
    }

    @Override
    protected void runSteps(String message, long n) {
        List<String> steps = Pattern.compile("(UPDATE|INSERT) [^;]+")
                .matcher(message.replace("<N>", String.valueOf(n)))
                .results()
                .map(step -> step.group())
                .toList();
        if (sql().update(steps.get(0)) == 0) {
            sql().update(steps.get(2));
        }
        sql().update(steps.get(1));
    }

    @Override
    public void close() {
        super.close();
        operator.destroy();
    }

    private void runScript(String name) {
        String platform = isMySqlFamily() ? "mysql" : url.split(":", 3)[1];
        new ResourceDatabasePopulator(new ClassPathResource("dev/idstarter/jdbc/" + name + "-" + platform + ".sql"))
                .execute(operator);
    }

    /** The rows of the series table that count, without the tags' markers. */
    public List<Map<String, Object>> seriesCounters() {
        return sql().queryForList("SELECT * FROM id_series WHERE scope_key <> '~'");
    }
}
