package dev.idstarter.internal.redis;

import dev.idstarter.internal.redis.LettuceRoutes.Link;
import io.lettuce.core.ScriptOutputType;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * Runs scripts on a dedicated connection, and opens another after a failure. The application's shared connection would
 * wait out Lettuce's reconnect delay, up to 30 s after a long outage, and its command timeout of a minute. A cluster gets
 * one per node, so that a node that fails disturbs only its own tags.
 */
final class LettuceScripts extends Scripts {

    private final LettuceRoutes routes;
    private final boolean direct;
    private final Duration patience;
    private final Map<String, CompletableFuture<Link>> links = new HashMap<>();
    private boolean closed;
    /** Until then the JVM is still loading Lettuce, and start-up has a longer limit of its own. */
    private volatile boolean hasReplied;

    LettuceScripts(LettuceConnectionFactory factory, byte[] script, Duration patience) {
        super(factory, script);
        this.routes = new LettuceRoutes(factory);
        this.direct = routes.knowsThePrimary();
        this.patience = patience;
    }

    @Override
    List<Supplier<List<byte[]>>> run(List<Call> calls) {
        if (!direct) {
            return super.run(calls);
        }
        long deadline = System.nanoTime() + (hasReplied ? patience : patience.plusMinutes(1)).toNanos();
        return calls.stream().map(call -> send(call, deadline)).toList();
    }

    private Supplier<List<byte[]>> send(Call call, long deadline) {
        String server = routes.serverOf(call.keys().get(0));
        CompletableFuture<Link> used = link(server);
        CompletableFuture<List<byte[]>> reply = used.thenCompose(link -> link.commands()
                .<List<byte[]>>eval(
                        script,
                        ScriptOutputType.MULTI,
                        call.keys().toArray(byte[][]::new),
                        call.args().toArray(byte[][]::new)));
        return () -> {
            Throwable cause;
            try {
                List<byte[]> values = reply.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                hasReplied = true;
                return values;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                cause = e;
            } catch (TimeoutException e) {
                cause = new TimeoutException("No reply within " + patience.toMillis() + " ms");
            } catch (ExecutionException | RuntimeException e) {
                cause = e.getCause() != null ? e.getCause() : e;
            }
            drop(server, used);
            routes.lookAgain();
            throw new DataAccessResourceFailureException("Redis failed: " + cause, cause);
        };
    }

    private synchronized CompletableFuture<Link> link(String server) {
        if (closed) {
            throw new DataAccessResourceFailureException("The connection to Redis is closed.");
        }
        CompletableFuture<Link> link = links.get(server);
        if (link != null && isBroken(link)) {
            drop(server, link);
        }
        return links.computeIfAbsent(server, missing -> routes.connect());
    }

    private static boolean isBroken(CompletableFuture<Link> link) {
        return link.isDone()
                && (link.isCompletedExceptionally() || !link.join().connection().isOpen());
    }

    /** One that is still connecting is closed if it ever gets through. */
    private synchronized void drop(String server, CompletableFuture<Link> link) {
        if (links.remove(server, link) && routes.isRunning()) {
            CompletableFuture<Void> unused =
                    link.thenCompose(open -> open.connection().closeAsync());
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        Map.copyOf(links).forEach(this::drop);
    }
}
