package dev.idstarter.internal.redis;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.data.redis.connection.convert.Converters;

/**
 * Runs scripts on a dedicated connection, and opens another after a failure. The application's shared connection would
 * wait out Lettuce's reconnect delay, up to 30 s after a long outage, and its command timeout of a minute. A cluster gets
 * one per node, so that a node that fails disturbs only its own tags.
 */
final class LettuceScripts implements Scripts {

    /** How long start-up waits for a node's settings, which it can do without. */
    private static final Duration SETTINGS_PATIENCE = Duration.ofSeconds(2);

    private final LettuceRoutes routes;
    private final byte[] script;
    private final Replicas replicas;
    private final Duration patience;
    private final Map<String, CompletableFuture<ServerConnection>> connections = new HashMap<>();
    private boolean closed;
    /** Before the first reply the JVM is still loading Lettuce, so a call may wait longer. Start-up has its own limit. */
    private volatile boolean hasReplied;

    LettuceScripts(LettuceRoutes routes, byte[] script, Replicas replicas, Duration patience) {
        this.routes = routes;
        this.script = script;
        this.replicas = replicas;
        this.patience = patience;
    }

    @Override
    public boolean isCluster() {
        return routes.isCluster();
    }

    @Override
    public List<Supplier<List<byte[]>>> run(List<Call> calls) {
        long deadline = System.nanoTime() + (hasReplied ? patience : patience.plusMinutes(1)).toNanos();
        return calls.stream().map(call -> send(call, deadline)).toList();
    }

    private Supplier<List<byte[]>> send(Call call, long deadline) {
        String server;
        try {
            server = routes.serverOf(call.keys().get(0));
        } catch (RuntimeException e) {
            return () -> {
                throw failed(e);
            };
        }
        return send(server, connection -> connection.run(script, call, replicas), deadline);
    }

    private <T> Supplier<T> send(String server, Function<ServerConnection, CompletionStage<T>> command, long deadline) {
        CompletableFuture<ServerConnection> used = connectionTo(server);
        CompletableFuture<T> reply = used.thenCompose(command);
        return () -> {
            Throwable cause;
            try {
                T value = reply.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
                hasReplied = true;
                return value;
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                cause = e;
            } catch (TimeoutException e) {
                cause = new TimeoutException("No reply within " + patience.toMillis() + " ms");
            } catch (ExecutionException | RuntimeException e) {
                cause = e.getCause() != null ? e.getCause() : e;
            }
            drop(server, used);
            throw failed(cause);
        };
    }

    private DataAccessResourceFailureException failed(Throwable cause) {
        routes.lookAgain();
        return new DataAccessResourceFailureException("Redis failed: " + cause, cause);
    }

    @Override
    public Properties settings(List<String> patterns) {
        long deadline = System.nanoTime() + SETTINGS_PATIENCE.toNanos();
        Properties settings = new Properties();
        List<Runnable> answers = new ArrayList<>();
        for (String server : routes.servers()) {
            List<Function<ServerConnection, CompletionStage<Map<?, ?>>>> questions = new ArrayList<>();
            questions.add(connection -> connection.server.async().info().thenApply(Converters::toProperties));
            patterns.forEach(pattern -> questions.add(
                    connection -> connection.server.async().configGet(pattern).thenApply(Map::copyOf)));
            for (var question : questions) {
                // Hosted servers often disable CONFIG, which is no reason to give up the connection.
                Supplier<Map<?, ?>> answer = send(
                        server, connection -> question.apply(connection).exceptionally(refused -> Map.of()), deadline);
                answers.add(() -> answer.get().forEach((name, value) -> settings.put(server + "." + name, value)));
            }
        }
        for (Runnable answer : answers) {
            try {
                answer.run();
            } catch (DataAccessResourceFailureException e) {
                // A node that is down matters only to the tags that it holds.
            }
        }
        return settings;
    }

    private synchronized CompletableFuture<ServerConnection> connectionTo(String server) {
        if (closed) {
            throw new DataAccessResourceFailureException("The connection to Redis is closed.");
        }
        CompletableFuture<ServerConnection> connection = connections.get(server);
        if (connection != null && isBroken(connection)) {
            drop(server, connection);
        }
        return connections.computeIfAbsent(server, routes::connect);
    }

    private static boolean isBroken(CompletableFuture<ServerConnection> connection) {
        return connection.isDone()
                && (connection.isCompletedExceptionally() || connection.join().isBroken());
    }

    /** A connection that is still being made is closed if it ever gets through. */
    private synchronized void drop(String server, CompletableFuture<ServerConnection> connection) {
        if (connections.remove(server, connection) && routes.isRunning()) {
            CompletableFuture<Void> unused = connection.thenCompose(ServerConnection::close);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        disconnect();
    }

    @Override
    public synchronized void disconnect() {
        if (!isCluster()) {
            Map.copyOf(connections).forEach(this::drop);
            return;
        }
        // The connections to the nodes go first, or Lettuce would close each node's connection twice and warn of it.
        CompletableFuture<?>[] closing = connections.values().stream()
                .filter(CompletableFuture::isDone)
                .map(connection -> connection.thenCompose(ServerConnection::close))
                .toArray(CompletableFuture<?>[]::new);
        connections.clear();
        CompletableFuture<Void> unused =
                CompletableFuture.allOf(closing).whenComplete((done, failure) -> routes.close());
    }
}
