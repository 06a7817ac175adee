package dev.idstarter.testservers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/** The only address that test servers listen on. */
public final class Loopback {

    public static final String HOST = "127.0.0.1";

    private Loopback() {}

    /** A free port below the ephemeral range, so that no outgoing connection takes it during a restart. */
    public static int freePort() {
        IOException last = null;
        for (int attempt = 0; attempt < 100; attempt++) {
            try (ServerSocket socket = listen(ThreadLocalRandom.current().nextInt(12_000, 32_000))) {
                return socket.getLocalPort();
            } catch (IOException taken) {
                last = taken;
            }
        }
        throw new IllegalStateException("Found no free port", last);
    }

    static ServerSocket listen(int port) throws IOException {
        return new ServerSocket(port, 128, address());
    }

    static InetAddress address() throws IOException {
        return InetAddress.getAllByName(HOST)[0];
    }
}
