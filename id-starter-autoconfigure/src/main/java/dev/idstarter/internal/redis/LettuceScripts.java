package dev.idstarter.internal.redis;

import io.lettuce.core.RedisFuture;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.cluster.api.async.RedisClusterAsyncCommands;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnection;

/**
 * Runs scripts on one dedicated connection, and opens another after a failure. The application's shared connection would
 * wait out Lettuce's reconnect delay, up to 30 s after a long outage, and its command timeout of a minute.
 */
final class LettuceScripts extends Scripts {

    private static final class Link {
        final RedisConnection owner;
        final RedisClusterAsyncCommands<byte[], byte[]> commands;

        Link(RedisConnection owner, RedisClusterAsyncCommands<byte[], byte[]> commands) {
            this.owner = owner;
            this.commands = commands;
        }
    }

    private final Duration patience;
    private @Nullable Link link;
    private boolean closed;

    LettuceScripts(RedisConnectionFactory factory, byte[] script, Duration patience) {
        super(factory, script);
        this.patience = patience;
    }

    @Override
    List<Supplier<List<byte[]>>> run(List<Call> calls) {
        Link used = link();
        long deadline = System.nanoTime() + patience.toNanos();
        return calls.stream()
                .<Supplier<List<byte[]>>>map(call -> {
                    RedisFuture<List<byte[]>> reply = used.commands.eval(
                            script,
                            ScriptOutputType.MULTI,
                            call.keys().toArray(byte[][]::new),
                            call.args().toArray(byte[][]::new));
                    return () -> await(reply, deadline, used);
                })
                .toList();
    }

    private List<byte[]> await(RedisFuture<List<byte[]>> reply, long deadline, Link used) {
        Throwable cause;
        try {
            return reply.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            cause = e;
        } catch (ExecutionException | TimeoutException | RuntimeException e) {
            cause = e.getCause() != null ? e.getCause() : e;
        }
        drop(used);
        throw new DataAccessResourceFailureException("Redis failed: " + cause, cause);
    }

    /** Connects outside the monitor, so that one attempt that hangs doesn't hold up the next. */
    private Link link() {
        synchronized (this) {
            if (link != null) {
                return link;
            }
        }
        Link fresh = connect();
        Link winner;
        synchronized (this) {
            if (link == null && !closed) {
                link = fresh;
                return fresh;
            }
            winner = link;
        }
        fresh.owner.close();
        return winner != null ? winner : fresh;
    }

    private Link connect() {
        LettuceConnection owner = (LettuceConnection) factory.getConnection();
        try {
            // A pipeline is how Spring Data hands out a dedicated connection, which then lasts until its owner closes.
            owner.openPipeline();
            Link fresh = new Link(owner, owner.getNativeConnection());
            owner.closePipeline();
            return fresh;
        } catch (RuntimeException e) {
            owner.close();
            throw e;
        }
    }

    private void drop(Link failed) {
        synchronized (this) {
            if (link != failed) {
                return;
            }
            link = null;
        }
        failed.owner.close();
    }

    @Override
    public void close() {
        Link last;
        synchronized (this) {
            closed = true;
            last = link;
        }
        if (last != null) {
            drop(last);
        }
    }
}
