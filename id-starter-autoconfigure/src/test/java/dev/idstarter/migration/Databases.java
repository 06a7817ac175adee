package dev.idstarter.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.SqlServer;
import dev.idstarter.testservers.SqlServer.Kind;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gives a test empty databases, and closes them and their nodes after it. */
final class Databases implements AfterEachCallback {

    enum Server {
        MYSQL(Kind.MYSQL),
        LAX_MYSQL(Kind.MYSQL),
        MARIADB(Kind.MARIADB),
        POSTGRESQL(Kind.POSTGRESQL);

        final Kind kind;

        Server(Kind kind) {
            this.kind = kind;
        }
    }

    private final List<SqlBackend> open = new ArrayList<>();

    SqlBackend on(Server server) {
        Database database = SqlServer.shared(server.kind).newDatabase();
        boolean lax = server == Server.LAX_MYSQL;
        SqlBackend backend = add(new SqlBackend(
                database.url() + (lax ? "&jdbcCompliantTruncation=false&sessionVariables=sql_mode=''" : ""),
                database.user(),
                database.password()));
        if (backend.isMySqlFamily()) {
            String mode = backend.sql().queryForObject("SELECT @@sql_mode", String.class);
            assertThat(mode.contains("STRICT")).isEqualTo(!lax);
        }
        return backend;
    }

    SqlBackend add(SqlBackend backend) {
        open.add(backend);
        return backend;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        open.forEach(SqlBackend::close);
    }
}
