package dev.idstarter.testservers;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A real MongoDB server that stands alone. */
public final class MongoServer extends ServerProcess {

    private static @Nullable MongoServer shared;

    private final Path program;

    private MongoServer(Path program) {
        this.program = program;
    }

    /** This JVM's one server, for tests that keep to databases of their own. */
    public static synchronized MongoServer shared() {
        if (shared == null) {
            MongoServer server = new MongoServer(Programs.require("mongod"));
            server.restart();
            shared = server;
        }
        return shared;
    }

    public String uri(String database) {
        return "mongodb://" + Loopback.HOST + ":" + port() + "/" + database;
    }

    @Override
    protected List<String> command() {
        return List.of(
                program.toString(),
                "--bind_ip=" + Loopback.HOST,
                "--port=" + port(),
                "--nounixsocket",
                "--dbpath=" + folder(),
                "--wiredTigerCacheSizeGB=0.25",
                "--setParameter=diagnosticDataCollectionEnabled=false");
    }

    /** The server listens only once it has opened its data. */
    @Override
    protected void probe() throws IOException {
        new Socket(Loopback.address(), port()).close();
    }
}
