package dev.idstarter.testservers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** PostgreSQL. It refuses to run as root, so root runs it as nobody. */
final class PostgresServer extends SqlServer {

    private static final String NOBODY = "65534";

    private final List<String> command;

    private PostgresServer(Path postgres, List<String> options) {
        super(Kind.POSTGRESQL);
        if (Programs.runningAsRoot()) {
            Programs.run(List.of("chown", NOBODY, folder().toString()));
        }
        command = commandOf(postgres);
        command.addAll(List.of(
                "--listen_addresses=" + Loopback.HOST,
                "--port=" + port(),
                "--unix_socket_directories=",
                "--max_connections=200",
                "--shared_buffers=32MB",
                "--dynamic_shared_memory_type=mmap"));
        command.addAll(options);
    }

    static PostgresServer create(List<String> options) {
        Path initdb = Programs.require("initdb");
        PostgresServer server = new PostgresServer(Programs.require("postgres"), options);
        server.initialize(initdb);
        return server;
    }

    static PostgresServer standbyOf(SqlServer primary) {
        PostgresServer server = new PostgresServer(Programs.require("postgres"), List.of());
        List<String> backup = server.commandOf(Programs.require("pg_basebackup"));
        backup.addAll(List.of("--host=" + Loopback.HOST, "--port=" + primary.port(), "--username=postgres"));
        backup.addAll(List.of("--write-recovery-conf", "--checkpoint=fast", "--no-sync"));
        Programs.run(backup);
        return server;
    }

    private void initialize(Path initdb) {
        List<String> initializer = commandOf(initdb);
        initializer.addAll(List.of("--username=postgres", "--encoding=UTF8", "--no-locale", "--no-sync"));
        DataTemplate.fill(folder(), initdb, initializer);
        try {
            Files.writeString(
                    folder().resolve("data/pg_hba.conf"),
                    "host all,replication postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 password\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<String> commandOf(Path program) {
        List<String> words = new ArrayList<>();
        if (Programs.runningAsRoot()) {
            words.addAll(List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        }
        words.addAll(List.of(program.toString(), "-D", folder().resolve("data").toString()));
        return words;
    }

    @Override
    protected List<String> command() {
        return command;
    }

    /** An immediate shutdown frees the System V shared memory. */
    @Override
    void release(Process running) {
        if (running.isAlive()) {
            thaw();
            signal("QUIT", Stream.of(running.toHandle()));
            running.onExit().completeOnTimeout(running, 5, TimeUnit.SECONDS).join();
        }
    }

    @Override
    public Database admin() {
        return new Database(kind(), port(), "postgres", "postgres", "");
    }

    @Override
    String[] creationOf(Database database) {
        return new String[] {
            "create user %s password '%s'".formatted(database.user(), database.password()),
            "create database %s owner %s".formatted(database.name(), database.user())
        };
    }
}
