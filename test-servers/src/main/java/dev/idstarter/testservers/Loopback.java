package dev.idstarter.testservers;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.util.concurrent.ThreadLocalRandom;

/** The only address that test servers listen on. */
public final class Loopback {

    public static final String HOST = "127.0.0.1";

    /** A JVM owns port n while it locks byte n, which is until it exits. */
    private static final FileChannel CLAIMS = openClaims();

    private Loopback() {}

    /**
     * A free port that no other call gets, in this JVM or another. It is below the ephemeral range, so that no outgoing
     * connection takes it during a restart.
     */
    public static int freePort() {
        Exception last = null;
        for (int attempt = 0; attempt < 100; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(12_000, 32_000);
            try {
                if (CLAIMS.tryLock(port, 1, false) != null) {
                    listen(port).close();
                    return port;
                }
            } catch (IOException | OverlappingFileLockException taken) {
                last = taken;
            }
        }
        throw new IllegalStateException("Found no free port", last);
    }

    private static FileChannel openClaims() {
        try {
            return FileChannel.open(Programs.cacheFile("ports.lock"), CREATE, WRITE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static ServerSocket listen(int port) throws IOException {
        return new ServerSocket(port, 128, address());
    }

    static InetAddress address() throws IOException {
        return InetAddress.getAllByName(HOST)[0];
    }
}
