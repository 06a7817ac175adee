package dev.idstarter.testservers;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One server program, with a port and a temporary folder that last until it is closed. */
public abstract class ServerProcess implements Server {

    private static final Duration START_LIMIT = Duration.ofSeconds(90);
    private static final File MEMORY = new File("/dev/shm");
    private static final long ROOM_FOR_ALL_SERVERS = 4L << 30;

    private final int port = Loopback.freePort();
    private final Path folder;
    private @Nullable Process process;
    private boolean closed;

    protected ServerProcess() {
        try {
            folder = Files.createTempDirectory(parentFolder(), "id-starter-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /**
     * The build sets {@code servers.in-memory} for tests. Servers keep their durable settings, but a sync costs nothing,
     * and a killed server loses no more than on a disk. Measurements leave it unset.
     */
    private static Path parentFolder() {
        boolean inMemory = Boolean.getBoolean("servers.in-memory") && MEMORY.getUsableSpace() > ROOM_FOR_ALL_SERVERS;
        return inMemory ? MEMORY.toPath() : Path.of(System.getProperty("java.io.tmpdir"));
    }

    /** The command that runs the server in the foreground, in {@link #folder()}. */
    protected abstract List<String> command();

    /** Throws unless the server is ready for requests. */
    protected abstract void probe() throws Exception;

    /** Lets a server give back what SIGKILL would leave behind outside its folder. */
    void release(Process running) {}

    public final int port() {
        return port;
    }

    public final Path folder() {
        return folder;
    }

    /** Everything that the server has printed. */
    public final String log() {
        try {
            return Files.readString(logFile().toPath());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public final synchronized void freeze() {
        signalAll("STOP");
    }

    @Override
    public final synchronized void thaw() {
        signalAll("CONT");
    }

    @Override
    public final synchronized void kill() {
        if (process != null) {
            // Frozen first, so that it starts no child between the listing and the signal.
            freeze();
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
            process = null;
        }
    }

    @Override
    public final void restart() {
        Process started = launch();
        long deadline = System.nanoTime() + START_LIMIT.toNanos();
        while (true) {
            try {
                probe();
                return;
            } catch (Exception notYet) {
                if (!started.isAlive() || System.nanoTime() - deadline > 0) {
                    kill();
                    throw new IllegalStateException(command() + " did not start:\n" + log(), notYet);
                }
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
            }
        }
    }

    @Override
    public final synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (process != null) {
            release(process);
        }
        kill();
        Programs.run(List.of("rm", "-rf", folder.toString()));
    }

    private synchronized Process launch() {
        if (closed) {
            throw new IllegalStateException("The server is closed");
        }
        kill();
        try {
            process = new ProcessBuilder(command())
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(logFile()))
                    .start();
            return process;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private File logFile() {
        return folder.resolve("server.log").toFile();
    }

    private void signalAll(String signal) {
        if (process != null && process.isAlive()) {
            signal(signal, Stream.of(process.toHandle()));
            signal(signal, process.descendants());
        }
    }

    static void signal(String signal, Stream<ProcessHandle> processes) {
        // A process may have exited since it was listed, so the exit status says nothing. STOP takes effect only once
        // the
        // main thread runs, and until then the other threads go on answering.
        String script = """
                kill -s "$0" "$@"
                tries=500
                while [ "$0" = STOP ] && [ $# -gt 0 ] && [ $((tries -= 1)) -gt 0 ] &&
                  ps -o stat= -p "$*" | grep -qv '^ *[TZ]'; do sleep 0.01; done
                true""";
        List<String> command = new ArrayList<>(List.of("sh", "-c", script, signal));
        processes.forEach(handle -> command.add(Long.toString(handle.pid())));
        Programs.run(command);
    }
}
