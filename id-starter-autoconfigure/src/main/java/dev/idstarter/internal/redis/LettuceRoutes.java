package dev.idstarter.internal.redis;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.api.async.RedisScriptingAsyncCommands;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.codec.ByteArrayCodec;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * Opens connections to the primary with the application's Lettuce client, and so with its address, credentials and TLS.
 * The factory's own methods would block for a minute on a silent server, and its pool would return the same dead
 * connection.
 */
final class LettuceRoutes {

    record Link(StatefulConnection<byte[], byte[]> connection, RedisScriptingAsyncCommands<byte[], byte[]> commands) {}

    private final LettuceConnectionFactory factory;
    private CompletableFuture<Void> refresh = CompletableFuture.completedFuture(null);

    LettuceRoutes(LettuceConnectionFactory factory) {
        this.factory = factory;
    }

    /** Not if the application lists or discovers replicas, of which only its own connections know the primary. */
    boolean knowsThePrimary() {
        if (!(factory.getRequiredNativeClient() instanceof RedisClient client) || factory.isRedisSentinelAware()) {
            return true;
        }
        RedisURI address = addressOf(client);
        return factory.getClientConfiguration().getReadFrom().isEmpty()
                && (address.getHost() != null || address.getSocket() != null);
    }

    /** Lettuce has no getter for it, and Spring Data reads it the same way. */
    private static RedisURI addressOf(RedisClient client) {
        return (RedisURI) Objects.requireNonNull(new DirectFieldAccessor(client).getPropertyValue("redisURI"));
    }

    /** The cluster node that holds a key, or else one name for all keys. Blocks only to learn a cluster's nodes at first. */
    String serverOf(byte[] key) {
        RedisClusterNode node = factory.getRequiredNativeClient() instanceof RedisClusterClient cluster
                ? cluster.getPartitions().getMasterBySlot(SlotHash.getSlot(key))
                : null;
        return node == null ? "" : node.getNodeId();
    }

    CompletableFuture<Link> connect() {
        if (factory.getRequiredNativeClient() instanceof RedisClusterClient cluster) {
            return cluster.connectAsync(ByteArrayCodec.INSTANCE).thenApply(open -> new Link(open, open.async()));
        }
        RedisClient client = (RedisClient) factory.getRequiredNativeClient();
        return client.connectAsync(ByteArrayCodec.INSTANCE, addressOf(client))
                .toCompletableFuture()
                .thenApply(open -> new Link(open, open.async()));
    }

    /** A factory that stops closes all its client's connections. */
    boolean isRunning() {
        return factory.isRunning();
    }

    /** Asks in the background whether a replica has taken a failed node's place, which Lettuce by default never does. */
    synchronized void lookAgain() {
        if (refresh.isDone() && isRunning() && factory.getNativeClient() instanceof RedisClusterClient cluster) {
            refresh = cluster.refreshPartitionsAsync().toCompletableFuture();
        }
    }
}
