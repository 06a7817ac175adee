package dev.idstarter.internal.redis;

import dev.idstarter.internal.redis.Scripts.Call;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.async.RedisScriptingAsyncCommands;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Lettuce's connection to one server. It is not used again once it has been cut, though Lettuce reconnects. */
final class ServerConnection implements RedisConnectionStateListener {

    final StatefulRedisConnection<byte[], byte[]> server;
    private final StatefulConnection<byte[], byte[]> owner;
    private final RedisScriptingAsyncCommands<byte[], byte[]> routed;
    private volatile boolean cut;

    private ServerConnection(
            StatefulRedisConnection<byte[], byte[]> server,
            StatefulConnection<byte[], byte[]> owner,
            RedisScriptingAsyncCommands<byte[], byte[]> routed) {
        this.server = server;
        this.owner = owner;
        this.routed = routed;
    }

    /**
     * Begins to watch an open connection.
     *
     * @param owner what to close: the connection itself, or the cluster connection that it is part of
     * @param routed the owner's commands, which follow a cluster's redirections
     */
    static ServerConnection of(
            StatefulRedisConnection<byte[], byte[]> server,
            StatefulConnection<byte[], byte[]> owner,
            RedisScriptingAsyncCommands<byte[], byte[]> routed) {
        ServerConnection connection = new ServerConnection(server, owner, routed);
        server.addListener(connection);
        return connection;
    }

    @Override
    public void onRedisDisconnected(RedisChannelHandler<?, ?> connection) {
        cut = true;
    }

    boolean isBroken() {
        return cut || !server.isOpen();
    }

    CompletionStage<List<byte[]>> run(byte[] script, Call call, Replicas replicas) {
        if (!call.confirmed()) {
            return eval(routed, script, call);
        }
        CompletionStage<List<byte[]>> reply = eval(server.async(), script, call);
        return reply.thenCombine(
                server.async().waitForReplication(replicas.count(), replicas.millis()), (values, n) -> {
                    // Lettuce reconnects and sends an unanswered WAIT again, where it knows nothing of the write.
                    if (cut) {
                        throw new RedisConnectionException(
                                "The connection was cut before the replicas had confirmed a write.");
                    }
                    replicas.require(n);
                    return values;
                });
    }

    private static CompletionStage<List<byte[]>> eval(
            RedisScriptingAsyncCommands<byte[], byte[]> commands, byte[] script, Call call) {
        return commands.<List<byte[]>>eval(
                script,
                ScriptOutputType.MULTI,
                call.keys().toArray(byte[][]::new),
                call.args().toArray(byte[][]::new));
    }

    CompletableFuture<Void> close() {
        return owner.closeAsync();
    }
}
