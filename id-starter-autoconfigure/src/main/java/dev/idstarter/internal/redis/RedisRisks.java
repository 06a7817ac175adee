package dev.idstarter.internal.redis;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Predicate;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Asks a Redis server, or each node of a cluster, whether it is set to forget. */
final class RedisRisks {

    private RedisRisks() {}

    static List<String> of(RedisConnectionFactory factory) {
        Properties config = new Properties();
        try (RedisConnection connection = factory.getConnection()) {
            for (String pattern : List.of("append*", "maxmemory*")) {
                config.putAll(Objects.requireNonNull(connection.serverCommands().getConfig(pattern)));
            }
        } catch (DataAccessException e) {
            // Hosted servers often disable CONFIG.
            return List.of();
        }
        List<String> risks = new ArrayList<>();
        if (any(config, "appendonly", "no"::equals) || any(config, "appendfsync", value -> !value.equals("always"))) {
            risks.add("Redis can lose acknowledged writes in a crash. Set appendonly yes and appendfsync always.");
        }
        if (any(config, "maxmemory-policy", value -> value.startsWith("allkeys"))) {
            risks.add("Redis may evict the counters. Set maxmemory-policy to noeviction or to a volatile policy.");
        }
        return risks;
    }

    /** On a cluster each name follows its node's address and a dot. */
    private static boolean any(Properties config, String name, Predicate<String> risky) {
        return config.stringPropertyNames().stream()
                .filter(key -> key.equals(name) || key.endsWith("." + name))
                .anyMatch(key -> risky.test(config.getProperty(key)));
    }
}
