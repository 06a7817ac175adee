package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.SqlServer;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import tools.jackson.databind.JsonNode;

/** One sample on one MySQL. The tests have an order, since the last uses a tag up. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MySqlIT {

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static SqlServer mysql;
    private static Database database;
    private static Sample sample;

    @BeforeAll
    static void start() {
        mysql = SqlServer.shared(SqlServer.Kind.MYSQL);
        database = mysql.newDatabase();
        sample = Sample.onMySql(database, Sample.QUICK_START);
    }

    @AfterEach
    void thaw() {
        mysql.thaw();
    }

    @AfterAll
    static void stop() {
        if (sample != null) {
            sample.close();
        }
    }

    @Test
    @Order(1)
    void threeKillsRepeatNoIdAndSkipNoInvoice() {
        Kills.assertRepeatAndSkipNothing(sample);
        assertThat(sample.folder().resolve("data")).doesNotExist();
    }

    @Test
    @Order(2)
    void healthEndpointAndPageAnswerAndHeadroomFallsWhileMySqlIsFrozen() {
        Browser browser = Browser.shared();
        await().atMost(PATIENCE).until(() -> {
            sample.take("user", 200);
            return Sample.json(sample.get("/actuator/ids"))
                            .at("/tags/user/buffered")
                            .asLong()
                    > 10_000;
        });

        browser.open(sample.url("/"));
        mysql.freeze();
        browser.order("tea");
        HttpResponse<String> refused = sample.get("/sequence/getSequence?prefix=TEST_NO");
        assertThat(refused.statusCode()).isEqualTo(503);
        assertThat(refused.headers().firstValue("Retry-After")).isPresent();

        double before = headroom(sample);
        await().atMost(PATIENCE).untilAsserted(() -> {
            sample.take("user", 20);
            assertThat(headroom(sample)).isLessThan(before);
            JsonNode health = Sample.json(sample.get("/actuator/health")).at("/components/idStarter");
            assertThat(health.get("status").asString()).isEqualTo("UP");
            assertThat(health.at("/details/on-buffer").toString()).contains("user");
            assertThat(health.at("/details/unavailable").toString()).contains("TEST_NO");
        });
        JsonNode ids = atOnce(sample, "/actuator/ids");
        assertThat(atOnce(sample, "/actuator/health").get("status").asString()).isEqualTo("UP");
        assertThat(ids.at("/tags/TEST_NO/lastError").asString()).isNotBlank();
        assertThat(ids.toString()).doesNotContain(database.password(), database.user());

        browser.awaitText("#order .message", "The database is unavailable");
        browser.awaitText("#list-problem", "The database is unavailable");
        browser.awaitText("[data-tag=TEST_NO] .state", "Database down");

        mysql.thaw();
        await().atMost(PATIENCE).untilAsserted(() -> sample.take("TEST_NO", 1));
        browser.awaitText("#order .message", "The service is back");
        assertThat(browser.value("#item")).isEqualTo("tea");
    }

    @Test
    @Order(3)
    void pageSaysWhichTagIsExhausted() {
        database.execute("UPDATE id_sequence SET current_value = 99999995 + default_value WHERE prefix = 'NO'");
        Browser browser = Browser.shared();
        browser.open(sample.url("/"));

        browser.order("tea");

        browser.awaitText("#order .message", "Tag 'TEST_NO' has used all 99,999,999 numbers");
        browser.awaitText("[data-tag=TEST_NO] .state", "No numbers left");
    }

    /** An answer that had waited for the store would take the three seconds of its timeout. */
    private static JsonNode atOnce(Sample sample, String path) {
        return Sample.json(assertTimeout(Duration.ofSeconds(2), () -> sample.get(path)));
    }

    private static double headroom(Sample sample) {
        JsonNode meter = Sample.json(sample.get("/actuator/metrics/id.starter.headroom?tag=tag:user"));
        return Double.parseDouble(meter.at("/measurements/0/value").asString());
    }
}
