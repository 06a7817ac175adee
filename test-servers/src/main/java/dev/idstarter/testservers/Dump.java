package dev.idstarter.testservers;

import dev.idstarter.testservers.SqlServer.Kind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A backup of a database, made and restored by its server's own programs. */
public record Dump(Path file) {

    private static final int MOST_TRIES = 5;

    /** Dumps the database into the folder, with statements that drop each table first. */
    public static Dump of(Database database, Path folder) {
        Path file = folder.resolve(database.name() + ".sql");
        Programs.run(
                database.kind() == Kind.POSTGRESQL
                        ? postgres("pg_dump", database, "--clean", "--if-exists", "--no-owner", "--file=" + file)
                        : mysql("mysqldump", database, "--single-transaction", "--result-file=" + file));
        return new Dump(file);
    }

    /**
     * Replaces the dumped tables in the database, which may be another one. PostgreSQL's restore locks one table after
     * another, so it can lose a deadlock to a running node's check. It is then rolled back whole, and run again.
     */
    public void restoreInto(Database database) {
        for (int tries = 1; ; tries++) {
            try {
                restoreOnce(database);
                return;
            } catch (IllegalStateException e) {
                if (tries == MOST_TRIES || !String.valueOf(e.getMessage()).contains("deadlock detected")) {
                    throw e;
                }
            }
        }
    }

    private void restoreOnce(Database database) {
        Programs.run(
                database.kind() == Kind.POSTGRESQL
                        ? postgres("psql", database, "--set=ON_ERROR_STOP=1", "--single-transaction", "--file=" + file)
                        : mysql("mysql", database, "--execute=source " + file));
    }

    private static List<String> postgres(String program, Database database, String... options) {
        List<String> command = new ArrayList<>(List.of(Programs.require(program).toString()));
        command.addAll(List.of(options));
        command.add("postgresql://%s:%s@%s:%d/%s"
                .formatted(database.user(), database.password(), Loopback.HOST, database.port(), database.name()));
        return command;
    }

    /** The client is the one beside mysqldump, since MariaDB installs a mysql too. */
    private static List<String> mysql(String program, Database database, String... options) {
        List<String> command = new ArrayList<>(List.of(
                Programs.require("mysqldump").resolveSibling(program).toString(),
                "--no-defaults",
                "--host=" + Loopback.HOST,
                "--port=" + database.port(),
                "--user=root"));
        command.addAll(List.of(options));
        command.add(database.name());
        return command;
    }
}
