package dev.idstarter.testservers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** A real Redis Sentinel that watches one primary, and decides alone. */
public final class RedisSentinel extends ServerProcess {

    /** The name by which clients ask for the primary. */
    public static final String PRIMARY = "primary";

    private static final String CONFIG = "sentinel.conf";

    private RedisSentinel() {}

    public static RedisSentinel watching(RedisServer primary) {
        RedisSentinel sentinel = new RedisSentinel();
        try {
            Files.write(
                    sentinel.folder().resolve(CONFIG),
                    List.of(
                            "bind " + Loopback.HOST,
                            "port " + sentinel.port(),
                            "sentinel monitor " + PRIMARY + " " + Loopback.HOST + " " + primary.port() + " 1"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        sentinel.restart();
        return sentinel;
    }

    /** Runs one command and returns the reply as text, also if it is an error. */
    public String call(String... words) {
        List<String> line = new ArrayList<>(
                List.of(Programs.require("redis-cli").toString(), "-h", Loopback.HOST, "-p", Integer.toString(port())));
        line.addAll(List.of(words));
        return Programs.run(line).strip();
    }

    @Override
    protected List<String> command() {
        return List.of(Programs.require("redis-server").toString(), CONFIG, "--sentinel");
    }

    @Override
    protected void probe() {
        call("ping");
    }
}
