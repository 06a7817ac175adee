package dev.idstarter.simulation;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.RedisServer;
import dev.idstarter.testservers.SqlServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.RedisCallback;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

/** A real SQL database and keys on a real Redis, and what happens to them behind the nodes' backs. One history at a time uses them. */
final class Stores implements AutoCloseable {

    /** The tables of counters, by the word in their property. Each has a twin, which a node may name by mistake. */
    static final Map<String, String> COUNTER_TABLES =
            Map.of("segment", "leafsegment", "sequence", "id_sequence", "series", "id_series", "worker", "id_worker");

    static final String TWIN = "other_";

    /** The first columns of each. The next one rises as the counter does. */
    private static final Map<String, List<String>> KEYS = Map.of(
            "leafsegment", List.of("biz_tag"),
            "id_sequence", List.of("name"),
            "id_series", List.of("tag", "scope_key", "period_start"),
            "id_worker", List.of("tag", "worker"));

    private static final int MOST_CALLS = 1000;

    final HikariDataSource pool = new HikariDataSource();
    final JdbcTemplate sql = new JdbcTemplate(pool);
    final LettuceConnectionFactory redisFactory;
    final StringRedisTemplate redis;
    final Documents documents;
    final String keyPrefix = UUID.randomUUID() + ":";

    /** Each call of a node holds a permit, so that a backup or a loss falls between calls. */
    final Semaphore calls = new Semaphore(MOST_CALLS);

    private final Set<String> tables = new TreeSet<>();

    /** The content of one store. */
    interface Backup {
        void restore();
    }

    /** Takes {@code h2}, {@code mysql}, {@code mariadb} or {@code postgresql}. */
    Stores(String platform) {
        redisFactory =
                RedisBackend.lettuce(RedisBackend.address(RedisServer.shared().port()));
        redisFactory.afterPropertiesSet();
        redis = new StringRedisTemplate(redisFactory);
        if (platform.equals("h2")) {
            pool.setJdbcUrl("jdbc:h2:mem:" + UUID.randomUUID() + ";QUERY_CACHE_SIZE=256");
        } else {
            Database database = SqlServer.shared(SqlServer.Kind.valueOf(platform.toUpperCase(Locale.ROOT)))
                    .newDatabase();
            pool.setJdbcUrl(database.url());
            pool.setUsername(database.user());
            pool.setPassword(database.password());
        }
        pool.setMinimumIdle(1);
        pool.setMaximumPoolSize(40);
        createTables(platform.replace("mariadb", "mysql"));
        documents = new Documents(sql);
    }

    private void createTables(String platform) {
        String script = script("schema-" + platform);
        script += script.replaceAll("\\b(" + String.join("|", COUNTER_TABLES.values()) + ")\\b", TWIN + "$1");
        new ResourceDatabasePopulator(new ByteArrayResource(script.getBytes(StandardCharsets.UTF_8))).execute(pool);
        Pattern.compile("CREATE TABLE IF NOT EXISTS (\\w+)")
                .matcher(script)
                .results()
                .forEach(table -> tables.add(table.group(1)));
    }

    private static String script(String name) {
        try {
            return new ClassPathResource("dev/idstarter/jdbc/" + name + ".sql")
                    .getContentAsString(StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    <T> T betweenCalls(Supplier<T> work) {
        try {
            if (!calls.tryAcquire(MOST_CALLS, 1, TimeUnit.MINUTES)) {
                throw new IllegalStateException("A node has kept a connection for a minute.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
        try {
            return work.get();
        } finally {
            calls.release(MOST_CALLS);
        }
    }

    Backup backUp(String store) {
        if (store.equals("redis")) {
            Map<String, byte[]> dumps = new HashMap<>();
            keys("*").forEach(key -> dumps.put(key, redis.dump(key)));
            return () -> {
                empty(store);
                dumps.forEach((key, dump) -> redis.execute((RedisCallback<Object>) connection ->
                        connection.execute("RESTORE", key.getBytes(StandardCharsets.UTF_8), new byte[] {'0'}, dump)));
            };
        }
        Map<String, List<Map<String, Object>>> rows = new HashMap<>();
        tables.forEach(table -> rows.put(table, rows(table)));
        return () -> {
            empty(store);
            rows.forEach((table, content) -> content.forEach(row -> insert(table, row)));
        };
    }

    void empty(String store) {
        if (store.equals("redis")) {
            redis.delete(keys("*"));
        } else {
            tables.forEach(table -> sql.update("DELETE FROM " + table));
        }
    }

    private Set<String> keys(String pattern) {
        return redis.keys(keyPrefix + pattern);
    }

    List<Map<String, Object>> rows(String table) {
        return sql.queryForList("SELECT * FROM " + table);
    }

    void insert(String table, Map<String, Object> row) {
        sql.update(
                "INSERT INTO " + table + " VALUES (" + String.join(", ", Collections.nCopies(row.size(), "?")) + ")",
                new ArrayList<>(row.values()).toArray());
    }

    boolean hasTwinRows() {
        return COUNTER_TABLES.values().stream()
                .anyMatch(table -> !rows(TWIN + table).isEmpty());
    }

    /** Moves the twins' rows into the right tables. Of two rows of one counter, the one that is further on stays. */
    void takeOverTwinRows() {
        for (String table : COUNTER_TABLES.values()) {
            List<String> key = KEYS.get(table);
            Map<List<Object>, Map<String, Object>> merged = new HashMap<>();
            Comparator<Map<String, Object>> progress = Comparator.<Map<String, Object>, String>comparing(
                            row -> String.valueOf(row.get("cur_date")))
                    .thenComparing(row -> ((Number) new ArrayList<>(row.values()).get(key.size())).longValue());
            Stream.concat(rows(table).stream(), rows(TWIN + table).stream())
                    .forEach(row ->
                            merged.merge(key.stream().map(row::get).toList(), row, BinaryOperator.maxBy(progress)));
            sql.update("DELETE FROM " + table);
            sql.update("DELETE FROM " + TWIN + table);
            merged.values().forEach(row -> insert(table, row));
        }
    }

    static String tableWordOf(Tag tag) {
        return tag.isSegment() ? "segment" : tag.isSeries() ? "series" : tag.isSnowflake() ? "worker" : "sequence";
    }

    /** Deletes every counter in the tag's table, or on Redis all the tag's counters. The records stay. */
    void deleteCounters(Tag tag) {
        if (tag.place().store().equals("redis")) {
            redis.delete(keys("{" + tag.name() + "}*").stream()
                    .filter(key -> !key.endsWith(":state"))
                    .toList());
        } else {
            sql.update("DELETE FROM " + COUNTER_TABLES.get(tableWordOf(tag)));
        }
    }

    /** Deletes the row of one series counter, one shard, or the rows of one other tag. */
    void deleteRow(Counter counter, Tag tag) {
        if (tag.place().store().equals("redis")) {
            deleteCounters(tag);
        } else if (tag.isSeries()) {
            sql.update(
                    "DELETE FROM id_series WHERE tag = ? AND scope_key = ? AND period_start = ?", seriesKey(counter));
        } else if (tag.isSegment()) {
            sql.update("DELETE FROM leafsegment WHERE biz_tag = ? OR biz_tag LIKE ?", tag.name(), tag.name() + "@%");
        } else if (tag.isSnowflake()) {
            sql.update("DELETE FROM id_worker WHERE tag = ?", tag.name());
        } else {
            sql.update("DELETE FROM id_sequence WHERE name = ?", tag.name() + "_1");
        }
    }

    void deleteFormat(Counter counter) {
        sql.update(
                "DELETE FROM id_series_format WHERE tag = ? AND scope_key = ?", seriesKey(counter)[0], counter.scope());
    }

    boolean hasSeriesRow(Counter counter) {
        return !sql.queryForList(
                        "SELECT tag FROM id_series WHERE tag = ? AND scope_key = ? AND period_start = ?",
                        seriesKey(counter))
                .isEmpty();
    }

    /** A renamed series has its rows under its first name. */
    private Object[] seriesKey(Counter counter) {
        String name = counter.place().name();
        String storedAs = sql.queryForObject(
                "SELECT COALESCE(MAX(content), ?) FROM id_tag_detail WHERE tag = ? AND name = 'rows'",
                String.class,
                name,
                name);
        return new Object[] {storedAs, counter.scope(), counter.period().toString()};
    }

    /** Puts back the shard that {@link #deleteRow} deletes, if it is missing, like the other one. */
    void insertLostShard(Tag tag) {
        List<Map<String, Object>> shards = sql.queryForList(
                "SELECT * FROM id_sequence WHERE name IN (?, ?)", tag.name() + "_0", tag.name() + "_1");
        if (shards.size() == 1) {
            Map<String, Object> row = shards.get(0);
            row.replaceAll((column, value) -> column.equalsIgnoreCase("name")
                    ? tag.name() + "_1"
                    : column.equalsIgnoreCase("default_value") ? 2 : value);
            insert("id_sequence", row);
        }
    }

    void deleteRecord(Place place) {
        if (place.store().equals("redis")) {
            redis.delete(keys("{" + place.name() + "}:state"));
        } else {
            sql.update("DELETE FROM id_tag_state WHERE tag = ?", place.name());
        }
    }

    @Override
    public void close() {
        empty("redis");
        redisFactory.destroy();
        pool.close();
    }
}
