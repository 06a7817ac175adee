package dev.idstarter.harness;

import dev.idstarter.testservers.Loopback;
import dev.idstarter.testservers.RedisCluster;
import dev.idstarter.testservers.RedisServer;
import io.lettuce.core.resource.ClientResources;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;

/** Keys under a prefix of their own on a Redis server or cluster. Its nodes' tags have {@code store: redis}. */
public final class RedisBackend extends Backend {

    /** Shared, since starting and stopping Lettuce's threads would take most of each test. */
    private static final ClientResources THREADS = ClientResources.create();

    private final String prefix = UUID.randomUUID() + ":";
    private final Supplier<RedisConnectionFactory> factories;
    private final LettuceConnectionFactory operator;

    /**
     * Connects the operator.
     *
     * @param factories gives each node its own connection factory
     */
    public RedisBackend(RedisConfiguration address, Supplier<RedisConnectionFactory> factories) {
        this.factories = factories;
        this.operator = lettuce(address);
        operator.afterPropertiesSet();
    }

    public static RedisBackend on(RedisServer server) {
        return new RedisBackend(address(server.port()), () -> lettuce(address(server.port())));
    }

    public static RedisBackend on(RedisCluster cluster) {
        RedisConfiguration address = new RedisClusterConfiguration(cluster.addresses());
        return new RedisBackend(address, () -> lettuce(address));
    }

    public static RedisStandaloneConfiguration address(int port) {
        return new RedisStandaloneConfiguration(Loopback.HOST, port);
    }

    public static LettuceConnectionFactory lettuce(RedisConfiguration address) {
        return new LettuceConnectionFactory(
                address,
                LettuceClientConfiguration.builder()
                        .clientResources(THREADS)
                        .shutdownQuietPeriod(Duration.ZERO)
                        .build());
    }

    @Override
    protected Node.Builder wire(Node.Builder node) {
        return node.with("redis.key-prefix=" + prefix)
                .everyTag("store", "redis")
                .bean("redis", RedisConnectionFactory.class, factories);
    }

    public StringRedisTemplate redis() {
        return new StringRedisTemplate(operator);
    }

    /** The key of the counter {@code tag} or {@code tag@20180730}. */
    public String key(String name) {
        int at = name.contains("@") ? name.indexOf('@') : name.length();
        return prefix + "{" + name.substring(0, at) + "}" + name.substring(at);
    }

    @Override
    public Long counter(String name) {
        String value = redis().opsForValue().get(key(name));
        return value == null ? null : Long.valueOf(value);
    }

    @Override
    public void setCounter(String name, long value) {
        redis().opsForValue().set(key(name), String.valueOf(value));
    }

    @Override
    public void deleteCounter(String name) {
        redis().delete(key(name));
    }

    @Override
    public String state(String tag, String field) {
        return (String) redis().opsForHash().get(key(tag) + ":state", field);
    }

    @Override
    public void setState(String tag, String field, Object value) {
        redis().opsForHash().put(key(tag) + ":state", field, value.toString());
    }

    @Override
    public void deleteState(String tag) {
        redis().delete(key(tag) + ":state");
    }

    @Override
    protected void runSteps(String message, long n) {
        Matcher steps =
                Pattern.compile("SET \"(.+?)\" <N>; HDEL \"(.+?)\" (\\w+);").matcher(message);
        if (!steps.find()) {
            throw new AssertionError("No steps in: " + message);
        }
        redis().opsForValue().set(steps.group(1), String.valueOf(n));
        redis().opsForHash().delete(steps.group(2), steps.group(3));
    }

    @Override
    public void close() {
        super.close();
        operator.destroy();
    }
}
