package dev.idstarter.testservers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** PgBouncer in transaction mode. All its clients share one server connection, so each meets what the last one left. */
public final class PgBouncer extends ServerProcess {

    private final Path program;
    private final Database target;

    private PgBouncer(Path program, Database target) {
        this.program = program;
        this.target = target;
    }

    public static PgBouncer before(Database target) {
        PgBouncer bouncer = new PgBouncer(Programs.require("pgbouncer"), target);
        bouncer.configure();
        bouncer.restart();
        return bouncer;
    }

    /** The database by way of PgBouncer, which can't keep prepared statements. */
    public String url() {
        return database().url() + "&prepareThreshold=0";
    }

    private Database database() {
        return new Database(target.kind(), port(), target.name(), target.user(), target.password());
    }

    private void configure() {
        String settings = """
                [databases]
                * = host=%1$s port=%2$s user=%3$s password=%4$s
                [pgbouncer]
                listen_addr = %1$s
                listen_port = %5$s
                unix_socket_dir =
                auth_type = any
                pool_mode = transaction
                default_pool_size = 1
                ignore_startup_parameters = extra_float_digits
                """.formatted(Loopback.HOST, target.port(), target.user(), target.password(), port());
        try {
            Files.writeString(folder().resolve("pgbouncer.ini"), settings);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** It refuses to run as root. */
    @Override
    protected List<String> command() {
        return Programs.runningAsRoot()
                ? List.of(program.toString(), "--user=nobody", "pgbouncer.ini")
                : List.of(program.toString(), "pgbouncer.ini");
    }

    @Override
    protected void probe() throws SQLException {
        database().connect().close();
    }
}
