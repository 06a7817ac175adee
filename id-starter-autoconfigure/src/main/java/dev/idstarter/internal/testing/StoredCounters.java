package dev.idstarter.internal.testing;

import dev.idstarter.IdDataSource;
import dev.idstarter.internal.Text;
import dev.idstarter.internal.config.Settings;
import dev.idstarter.internal.config.TagProperties.Store;
import dev.idstarter.internal.jdbc.schema.TableKind;
import dev.idstarter.internal.registry.Registry;
import dev.idstarter.internal.registry.TagSpec;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.springframework.context.ApplicationContext;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/**
 * Erases what the stores hold of a test's configured tags, and of no other tag. The stores' own classes have no such method, so
 * that nothing in production can lower a counter. The nested classes are loaded only if their store is in use.
 */
record StoredCounters(ApplicationContext beans, Registry registry) {

    void erase() {
        Settings settings = beans.getBean(Settings.class);
        List<TagSpec> specs = settings.tags().values().stream()
                .filter(spec -> registry.get(spec.tag()) != null)
                .toList();
        Set<String> inSql = tagsIn(Store.JDBC, specs);
        if (!inSql.isEmpty()) {
            List<DataSource> sources = new ArrayList<>();
            beans.getBeansWithAnnotation(IdDataSource.class).values().stream()
                    .filter(DataSource.class::isInstance)
                    .forEach(bean -> sources.add((DataSource) bean));
            if (sources.isEmpty() || specs.stream().anyMatch(this::isGapless)) {
                beans.getBeanProvider(DataSource.class).ifUnique(sources::add);
            }
            sources.forEach(source -> Rows.erase(source, settings.jdbc().tables(), inSql));
        }
        Set<String> inRedis = tagsIn(Store.REDIS, specs);
        if (!inRedis.isEmpty()) {
            Keys.erase(beans, settings.shared().redis().keyPrefix(), inRedis);
        }
    }

    private boolean isGapless(TagSpec spec) {
        return Objects.requireNonNull(registry.get(spec.tag())).needsTransaction();
    }

    private static Set<String> tagsIn(Store store, List<TagSpec> specs) {
        return specs.stream()
                .filter(spec -> spec.store().equals(Text.value(store)))
                .map(TagSpec::tag)
                .collect(Collectors.toSet());
    }

    private static final class Rows {

        /** On a connection of its own, since the test's transaction may be rolled back. */
        static void erase(DataSource bean, Map<TableKind, String> tables, Set<String> tags) {
            DataSource source = bean instanceof TransactionAwareDataSourceProxy proxy
                    ? Objects.requireNonNull(proxy.getTargetDataSource())
                    : bean;
            try (Connection connection = source.getConnection()) {
                boolean usual = connection.getAutoCommit();
                connection.setAutoCommit(true);
                JdbcTemplate sql = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
                tables.forEach((kind, table) -> erase(sql, kind, table, tags));
                connection.setAutoCommit(usual);
            } catch (SQLException e) {
                throw new IllegalStateException("@ResetIds could not reach the database of the counters.", e);
            }
        }

        /** A sharded-step tag's rows are kept as unused, since a migration may have given them the tag's prefix and width. */
        private static void erase(JdbcTemplate sql, TableKind kind, String table, Set<String> tags) {
            String column = kind == TableKind.SEGMENT ? "biz_tag" : kind == TableKind.SEQUENCE ? "name" : "tag";
            String suffix = kind == TableKind.SEQUENCE ? "_\\d+$" : "@.*";
            String change = kind == TableKind.SEQUENCE
                    ? "UPDATE " + table + " SET current_value = COALESCE(default_value, 0), cur_date = NULL"
                    : "DELETE FROM " + table;
            for (String name : names(sql, table, column)) {
                if (tags.contains(name.strip().replaceFirst(suffix, ""))) {
                    sql.update(change + " WHERE " + column + " = ?", name);
                }
            }
        }

        private static List<String> names(JdbcTemplate sql, String table, String column) {
            try {
                return sql.query(
                        "SELECT DISTINCT " + column + " FROM " + table, (row, i) -> String.valueOf(row.getString(1)));
            } catch (BadSqlGrammarException noSuchTable) {
                return List.of();
            }
        }
    }

    private static final class Keys {

        static void erase(ApplicationContext beans, String prefix, Set<String> tags) {
            try (RedisConnection redis =
                    beans.getBean(RedisConnectionFactory.class).getConnection()) {
                for (String tag : tags) {
                    String pattern = (prefix + "{" + tag + "}").replaceAll("[*?\\[\\]\\\\]", "\\\\$0") + "*";
                    Objects.requireNonNull(redis.keyCommands().keys(pattern.getBytes(StandardCharsets.UTF_8)))
                            .forEach(redis.keyCommands()::del);
                }
            }
        }
    }
}
