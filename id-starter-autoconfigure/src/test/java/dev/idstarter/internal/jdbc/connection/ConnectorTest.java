package dev.idstarter.internal.jdbc.connection;

import static dev.idstarter.harness.Threads.eventually;
import static dev.idstarter.harness.Threads.together;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class ConnectorTest {

    @Test
    void stuckConnectsTakeFewThreadsAndALateOneIsUsed() {
        Semaphore answers = new Semaphore(1);
        List<Thread> attempts = new CopyOnWriteArrayList<>();
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(new DriverManagerDataSource("jdbc:h2:mem:") {
            @Override
            public Connection getConnection() throws SQLException {
                attempts.add(Thread.currentThread());
                answers.acquireUninterruptibly();
                return super.getConnection();
            }
        });
        // The first connection keeps the database, and the second is lost to a failed statement.
        answers.release();
        try (Database database = new Database(pool, false, Duration.ofSeconds(1))) {
            assertThat(catchThrowable(() -> database.update("nonsense"))).hasMessageContaining("Syntax error");

            assertThat(together(40, i -> catchThrowable(() -> one(database))))
                    .allSatisfy(failure -> assertThat(failure).hasMessageFindingMatch("No connection|still waiting"));
            assertThat(answers.getQueueLength()).isBetween(8, 10);

            int before = attempts.size();
            answers.release(answers.getQueueLength());
            eventually(() -> assertThat(attempts).noneMatch(Thread::isAlive));
            assertThat(one(database)).isEqualTo(1);
            assertThat(attempts).hasSize(before);
        }
    }

    private static int one(Database database) {
        return database.query("SELECT 1", (row, i) -> row.getInt(1)).get(0);
    }
}
