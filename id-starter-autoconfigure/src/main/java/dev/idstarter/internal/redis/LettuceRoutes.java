package dev.idstarter.internal.redis;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisCredentialsProvider;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import io.lettuce.core.codec.ByteArrayCodec;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.lettuce.RedisCredentialsProviderFactory;

/**
 * Opens connections to the primaries with the application's address, credentials and TLS. The factory's own methods
 * would block for a minute on a silent server, and its pool would return the same dead connection.
 */
final class LettuceRoutes {

    /** The name of the one primary outside a cluster. */
    private static final String PRIMARY = "";

    /** A first handshake also loads Lettuce. */
    private static final Duration LEAST_NODE_TIMEOUT = Duration.ofSeconds(2);

    private final LettuceConnectionFactory factory;
    private final Duration nodeTimeout;
    private CompletableFuture<Void> refresh = CompletableFuture.completedFuture(null);
    private @Nullable AbstractRedisClient copied;
    private @Nullable RedisClusterClient cluster;

    LettuceRoutes(LettuceConnectionFactory factory, Duration patience) {
        this.factory = factory;
        this.nodeTimeout = patience.compareTo(LEAST_NODE_TIMEOUT) > 0 ? patience : LEAST_NODE_TIMEOUT;
    }

    /** Not if the application lists or discovers replicas, of which only its own connections know the primary. */
    static boolean knowsThePrimary(LettuceConnectionFactory factory) {
        if (!(factory.getRequiredNativeClient() instanceof RedisClient client) || factory.isRedisSentinelAware()) {
            return true;
        }
        RedisURI address = addressOf(client);
        return factory.getClientConfiguration().getReadFrom().isEmpty()
                && (address.getHost() != null || address.getSocket() != null);
    }

    /**
     * Lettuce has no getter for it, and Spring Data reads it the same way. Without it there is only a blocking connect,
     * and each attempt on a silent server would hold one more thread for a minute.
     */
    private static RedisURI addressOf(RedisClient client) {
        return (RedisURI) Objects.requireNonNull(new DirectFieldAccessor(client).getPropertyValue("redisURI"));
    }

    boolean isCluster() {
        return factory.isClusterAware();
    }

    /** The name of the primary that holds a key. Blocks only to learn a cluster's nodes at first. */
    String serverOf(byte[] key) {
        if (!isCluster()) {
            return PRIMARY;
        }
        int slot = SlotHash.getSlot(key);
        RedisClusterNode node = cluster().getPartitions().getMasterBySlot(slot);
        if (node == null) {
            throw new RedisConnectionException("No node of the cluster serves slot " + slot + ".");
        }
        return nameOf(node);
    }

    /** The primary, or every node of a cluster. */
    List<String> servers() {
        return isCluster()
                ? cluster().getPartitions().stream().map(LettuceRoutes::nameOf).toList()
                : List.of(PRIMARY);
    }

    private static String nameOf(RedisClusterNode node) {
        return node.getUri().getHost() + ":" + node.getUri().getPort();
    }

    CompletableFuture<ServerConnection> connect(String server) {
        if (!isCluster()) {
            RedisClient client = (RedisClient) factory.getRequiredNativeClient();
            // With Sentinel, this asks for the primary anew.
            return client.connectAsync(ByteArrayCodec.INSTANCE, addressOf(client))
                    .toCompletableFuture()
                    .thenApply(open -> ServerConnection.of(open, open, open.async()));
        }
        int colon = server.lastIndexOf(':');
        return cluster()
                .connectAsync(ByteArrayCodec.INSTANCE)
                .thenCompose(all -> CompletableFuture.completedFuture(server)
                        .thenCompose(name -> all.getConnectionAsync(
                                name.substring(0, colon), Integer.parseInt(name.substring(colon + 1))))
                        .thenApply(node -> ServerConnection.of(node, all, all.async()))
                        .exceptionallyCompose(failure ->
                                all.closeAsync().thenCompose(closed -> CompletableFuture.failedFuture(failure))));
    }

    /**
     * A copy of the application's client with a short timeout, since Lettuce waits that long for every node, replicas
     * too, whenever it learns the layout. A factory that is restarted has a new client.
     */
    private synchronized RedisClusterClient cluster() {
        AbstractRedisClient application = factory.getRequiredNativeClient();
        if (cluster == null || !application.equals(copied)) {
            close();
            cluster = RedisClusterClient.create(application.getResources(), seeds());
            if (application.getOptions() instanceof ClusterClientOptions options) {
                cluster.setOptions(options);
            }
            copied = application;
        }
        return cluster;
    }

    private List<RedisURI> seeds() {
        RedisClusterConfiguration nodes = Objects.requireNonNull(factory.getClusterConfiguration());
        LettuceClientConfiguration client = factory.getClientConfiguration();
        RedisCredentialsProvider credentials = client.getRedisCredentialsProviderFactory()
                .orElseGet(() -> new RedisCredentialsProviderFactory() {})
                .createCredentialsProvider(nodes);
        return nodes.getClusterNodes().stream()
                .map(node -> {
                    RedisURI.Builder seed = RedisURI.Builder.redis(
                                    Objects.requireNonNull(node.getHost()), Objects.requireNonNull(node.getPort()))
                            .withSsl(client.isUseSsl())
                            .withVerifyPeer(client.getVerifyMode())
                            .withStartTls(client.isStartTls())
                            .withTimeout(nodeTimeout);
                    client.getClientName().ifPresent(seed::withClientName);
                    return (credentials == null ? seed : seed.withAuthentication(credentials)).build();
                })
                .toList();
    }

    /** A factory that stops closes all its client's connections. */
    boolean isRunning() {
        return factory.isRunning();
    }

    /** Asks in the background whether a replica has taken a failed node's place, which Lettuce by default never does. */
    synchronized void lookAgain() {
        if (refresh.isDone() && isRunning() && cluster != null) {
            refresh = cluster.refreshPartitionsAsync().toCompletableFuture();
        }
    }

    /** Leaves the application's threads running. */
    synchronized void close() {
        if (cluster != null) {
            CompletableFuture<Void> unused = cluster.shutdownAsync();
            cluster = null;
        }
    }
}
