package dev.idstarter.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisServerCommands;
import org.springframework.data.redis.connection.ReturnType;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * Runs a script on connections straight from the factory, so that no template's serializers or transaction apply. It
 * serves any driver; {@link LettuceScripts} does better for Lettuce.
 */
final class FactoryScripts implements Scripts {

    private final RedisConnectionFactory factory;
    private final byte[] script;
    private final Replicas replicas;

    FactoryScripts(RedisConnectionFactory factory, byte[] script, Replicas replicas) {
        this.factory = factory;
        this.script = script;
        this.replicas = replicas;
        if (replicas.areAwaited()) {
            requireThatAPipelineKeepsItsConnection();
        }
    }

    private void requireThatAPipelineKeepsItsConnection() {
        if (factory instanceof LettuceConnectionFactory) {
            throw Replicas.unsafeWith(
                    "a static list of primary and replicas, or with ReadFrom on a single address",
                    "Connect through Sentinel, or to the primary's address without ReadFrom.");
        }
        if (!(factory instanceof JedisConnectionFactory) || isCluster()) {
            throw Replicas.unsafeWith(
                    isCluster() ? "Jedis on Redis Cluster" : factory.getClass().getName(),
                    "Use Lettuce: set spring.data.redis.client-type to lettuce.");
        }
    }

    @Override
    public boolean isCluster() {
        return factory instanceof JedisConnectionFactory jedis && jedis.isRedisClusterAware();
    }

    @Override
    public List<Supplier<List<byte[]>>> run(List<Call> calls) {
        return calls.stream()
                .<Supplier<List<byte[]>>>map(call -> () -> run(call))
                .toList();
    }

    private List<byte[]> run(Call call) {
        byte[][] keysAndArgs =
                Stream.concat(call.keys().stream(), call.args().stream()).toArray(byte[][]::new);
        try (RedisConnection connection = factory.getConnection()) {
            if (call.confirmed()) {
                return runConfirmed(connection, call.keys().size(), keysAndArgs);
            }
            List<byte[]> reply = connection
                    .scriptingCommands()
                    .eval(script, ReturnType.MULTI, call.keys().size(), keysAndArgs);
            return Objects.requireNonNull(reply, "Redis gave no reply");
        }
    }

    /** Outside a pipeline, Jedis may borrow another connection for each command. */
    private List<byte[]> runConfirmed(RedisConnection connection, int keys, byte[][] keysAndArgs) {
        connection.openPipeline();
        connection.execute(
                "EVAL",
                Stream.concat(Stream.of(script, digits(keys)), Stream.of(keysAndArgs))
                        .toArray(byte[][]::new));
        connection.execute("WAIT", digits(replicas.count()), digits(replicas.millis()));
        List<?> replies = connection.closePipeline();
        replicas.require((Long) Objects.requireNonNull(replies.get(1)));
        return ((List<?>) Objects.requireNonNull(replies.get(0)))
                .stream().map(byte[].class::cast).toList();
    }

    private static byte[] digits(long number) {
        return Long.toString(number).getBytes(UTF_8);
    }

    @Override
    public Properties settings(List<String> patterns) {
        Properties settings = new Properties();
        patterns.forEach(pattern -> settings.putAll(ask(server -> server.getConfig(pattern))));
        settings.putAll(ask(RedisServerCommands::info));
        return settings;
    }

    private Properties ask(Function<RedisServerCommands, @Nullable Properties> question) {
        try (RedisConnection connection = factory.getConnection()) {
            return Objects.requireNonNull(question.apply(connection.serverCommands()));
        } catch (DataAccessException e) {
            // Hosted servers often disable CONFIG.
            return new Properties();
        }
    }

    @Override
    public void disconnect() {}

    @Override
    public void close() {}
}
