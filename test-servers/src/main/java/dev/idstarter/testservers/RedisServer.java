package dev.idstarter.testservers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A real Redis server that syncs each write. */
public final class RedisServer extends ServerProcess {

    private static @Nullable RedisServer shared;

    private final Path cli;
    private final List<String> command = new ArrayList<>();

    private RedisServer(Path server, Path cli, String... options) {
        this.cli = cli;
        command.addAll(List.of(server.toString(), "--bind", Loopback.HOST, "--port", Integer.toString(port())));
        command.addAll(List.of("--appendonly", "yes", "--appendfsync", "always", "--save", ""));
        command.addAll(List.of(options));
    }

    /** Starts a server of the caller's own. Options such as {@code "--appendonly", "no"} override the defaults. */
    public static RedisServer start(String... options) {
        RedisServer server = new RedisServer(Programs.require("redis-server"), Programs.require("redis-cli"), options);
        server.restart();
        return server;
    }

    /** This JVM's one server, for tests that keep to keys of their own and don't hurt it. */
    public static synchronized RedisServer shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    /** Runs one command, following cluster redirections, and returns the reply as text. An error reply throws. */
    public String call(String... words) {
        List<String> line = new ArrayList<>(
                List.of(cli.toString(), "-e", "-c", "-h", Loopback.HOST, "-p", Integer.toString(port())));
        line.addAll(List.of(words));
        return Programs.run(line).strip();
    }

    @Override
    protected List<String> command() {
        return command;
    }

    @Override
    protected void probe() throws IOException {
        try (Socket socket = new Socket(Loopback.address(), port())) {
            socket.getOutputStream().write("PING\r\n".getBytes(UTF_8));
            String reply = new String(socket.getInputStream().readNBytes(5), UTF_8);
            // A server that was given a password answers NOAUTH.
            if (!reply.equals("+PONG") && !reply.equals("-NOAU")) {
                throw new IOException("Redis answered " + reply);
            }
        }
    }
}
