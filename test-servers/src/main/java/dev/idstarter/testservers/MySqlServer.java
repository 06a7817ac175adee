package dev.idstarter.testservers;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** MySQL or MariaDB, which differ here only in how the data folder is made and in a few options. */
final class MySqlServer extends SqlServer {

    private static final List<String> MYSQL_OPTIONS =
            List.of("--mysqlx=OFF", "--tls-version=", "--auto-generate-certs=OFF", "--innodb-redo-log-capacity=16M");
    private static final List<String> MARIADB_OPTIONS =
            List.of("--innodb-log-file-size=16M", "--character-set-server=utf8mb4");

    private final List<String> command;

    private MySqlServer(Kind kind, Path program, List<String> options) {
        super(kind);
        command = commandOf(program);
        command.addAll(List.of(
                "--bind-address=" + Loopback.HOST,
                "--port=" + port(),
                "--socket=" + folder().resolve("socket"),
                "--max-connections=500",
                "--innodb-flush-log-at-trx-commit=1",
                "--skip-log-bin",
                "--log-bin-trust-function-creators=1"));
        command.addAll(options);
    }

    static MySqlServer mysql(List<String> options) {
        // MariaDB installs a mysqld too.
        Path mysqld = Programs.require(
                "mysqld",
                program ->
                        !Programs.run(List.of(program.toString(), "--version")).contains("MariaDB"));
        MySqlServer server = new MySqlServer(Kind.MYSQL, mysqld, options);
        server.initialize(mysqld, mysqld, "--initialize-insecure", "--innodb-doublewrite=OFF");
        return server;
    }

    static MySqlServer mariadb(List<String> options) {
        Path installer = Programs.require("mariadb-install-db");
        Path mariadbd = Programs.require("mariadbd");
        MySqlServer server = new MySqlServer(Kind.MARIADB, mariadbd, options);
        server.initialize(
                mariadbd,
                installer,
                "--auth-root-authentication-method=normal",
                "--skip-test-db",
                "--skip-name-resolve");
        return server;
    }

    private void initialize(Path server, Path program, String... options) {
        List<String> initializer = commandOf(program);
        initializer.addAll(List.of(options));
        DataTemplate.fill(folder(), server, initializer);
    }

    private List<String> commandOf(Path program) {
        List<String> words = new ArrayList<>(List.of(
                program.toString(),
                "--no-defaults",
                "--datadir=" + folder().resolve("data"),
                "--innodb-buffer-pool-size=64M",
                "--performance-schema=OFF"));
        words.addAll(kind() == Kind.MYSQL ? MYSQL_OPTIONS : MARIADB_OPTIONS);
        if (Programs.runningAsRoot()) {
            words.add("--user=root");
        }
        return words;
    }

    @Override
    protected List<String> command() {
        return command;
    }

    @Override
    public Database admin() {
        return new Database(kind(), port(), "mysql", "root", "");
    }

    @Override
    String[] creationOf(Database database) {
        return new String[] {
            "create database " + database.name(),
            "create user %s identified by '%s'".formatted(database.user(), database.password()),
            "grant all on %s.* to %s".formatted(database.name(), database.user())
        };
    }
}
