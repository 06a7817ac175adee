package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.SqlServer;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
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

    private final Browser browser = Browser.shared();

    @BeforeAll
    static void start() {
        mysql = SqlServer.shared(SqlServer.Kind.MYSQL);
        database = mysql.newDatabase();
        sample = Sample.onMySql(database, Sample.QUICK_START);
    }

    @AfterEach
    void reset() {
        mysql.thaw();
        browser.reset();
    }

    @AfterAll
    static void stop() {
        if (sample != null) {
            sample.close();
        }
    }

    @Tag("slow")
    @Test
    @Order(1)
    void threeKillsRepeatNoIdAndSkipNoInvoice() {
        Kills.assertRepeatAndSkipNothing(sample);
        assertThat(sample.folder().resolve("data")).doesNotExist();
    }

    @Test
    @Order(2)
    void healthEndpointAndPageAnswerAndKeysComeFromMemoryWhileMySqlIsFrozen() {
        await().atMost(PATIENCE).until(() -> bufferedKeys() > 1);

        browser.open(sample.url("/"));
        mysql.freeze();
        browser.order("tea");
        HttpResponse<String> refused = sample.get("/sequence/getSequence?prefix=TEST_NO");
        assertThat(refused.statusCode()).isEqualTo(503);
        assertThat(refused.headers().firstValue("Retry-After")).isPresent();

        for (int left = bufferedKeys(); left > 1; left -= 1000) {
            sample.take("user", Math.min(left - 1, 1000));
        }
        assertThat(bufferedKeys()).isEqualTo(1);
        await().atMost(PATIENCE).untilAsserted(() -> {
            JsonNode health = Sample.json(sample.get("/actuator/health"));
            assertThat(health.get("status").asString()).isEqualTo("UP");
            JsonNode details = health.at("/components/idStarter/details");
            assertThat(details.path("on-buffer").toString()).contains("user");
            assertThat(details.path("unavailable").toString()).contains("TEST_NO");
        });
        JsonNode ids = Sample.json(sample.get("/actuator/ids"));
        assertThat(ids.at("/tags/TEST_NO/lastError").asString()).isNotBlank();
        assertThat(ids.toString()).doesNotContain(database.password(), database.user());

        browser.awaitText("#unconfirmed .message", "The database is unavailable");
        browser.awaitText("#list-problem", "The database is unavailable");
        browser.awaitText("[data-tag=TEST_NO] .state", "Database down");

        mysql.thaw();
        await().atMost(PATIENCE).untilAsserted(() -> sample.take("TEST_NO", 1));
        browser.awaitText("#unconfirmed .message", "The service is back");
        browser.find("[name=again]").click();
        browser.awaitText("#order output", "Ordered “tea”");
    }

    @Test
    @Order(3)
    void auditNamesTheInvoicesThatTheTableHasLostOrDoubled() {
        Sample.json(sample.useFormat("NYC", "A-{number:2}"));
        IntStream.range(0, 5).forEach(i -> Sample.json(sample.invoice(sample.order("tea"), "NYC", false)));
        Sample.json(sample.useFormat("NYC", "B-{number:2}"));
        database.execute("DELETE FROM purchase_order WHERE invoice_no = 'A-02'");
        database.execute("UPDATE purchase_order SET invoice_no = 'B-01' WHERE invoice_no = 'A-03'");
        database.execute("UPDATE purchase_order SET invoice_no = 'typo' WHERE invoice_no = 'A-05'");
        browser.open(sample.url("/"));

        browser.find("#settings option[value=NYC]").click();
        browser.find("#audit button").click();

        browser.awaitText("#audit .message", "counted to 5");
        assertThat(browser.text("#audit .message"))
                .matches(".* Missing: 2 to 3, 5\\. Repeated: [AB]-01\\. Not of this period: typo\\.");
    }

    @Test
    @Order(4)
    void pageSaysWhichTagIsExhausted() {
        database.execute("UPDATE id_sequence SET current_value = 99999995 + default_value WHERE prefix = 'NO'");
        browser.open(sample.url("/"));

        browser.order("tea");

        browser.awaitText("#unconfirmed .message", "Tag 'TEST_NO' has used all 99,999,999 numbers");
        browser.awaitText("[data-tag=TEST_NO] .state", "No numbers left");
    }

    private static int bufferedKeys() {
        JsonNode meter = Sample.json(sample.get("/actuator/metrics/id.starter.buffered?tag=tag:user"));
        return meter.at("/measurements/0/value").asInt();
    }
}
