package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.SqlServer;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class FrozenMySqlIT {

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @Test
    void healthAndEndpointAnswerAndHeadroomFallsWhileMySqlIsFrozen() {
        try (SqlServer mysql = SqlServer.start(SqlServer.Kind.MYSQL)) {
            Database database = mysql.newDatabase();
            try (Sample sample = Sample.onMySql(database, Sample.QUICK_START)) {
                await().atMost(PATIENCE).until(() -> {
                    sample.take("user", 200);
                    return Sample.json(sample.get("/actuator/ids"))
                                    .at("/tags/user/buffered")
                                    .asLong()
                            > 10_000;
                });

                mysql.freeze();
                HttpResponse<String> refused = sample.get("/sequence/getSequence?prefix=TEST_NO");
                assertThat(refused.statusCode()).isEqualTo(503);
                assertThat(refused.headers().firstValue("Retry-After")).isPresent();

                double before = headroom(sample);
                await().atMost(PATIENCE).untilAsserted(() -> {
                    sample.take("user", 20);
                    assertThat(headroom(sample)).isLessThan(before);
                    JsonNode health =
                            Sample.json(sample.get("/actuator/health")).at("/components/idStarter");
                    assertThat(health.get("status").asString()).isEqualTo("UP");
                    assertThat(health.at("/details/on-buffer").toString()).contains("user");
                    assertThat(health.at("/details/unavailable").toString()).contains("TEST_NO");
                });
                JsonNode ids = atOnce(sample, "/actuator/ids");
                assertThat(atOnce(sample, "/actuator/health").get("status").asString())
                        .isEqualTo("UP");
                assertThat(ids.at("/tags/TEST_NO/lastError").asString()).isNotBlank();
                assertThat(ids.toString()).doesNotContain(database.password(), database.user());

                mysql.thaw();
                await().atMost(PATIENCE).untilAsserted(() -> sample.take("TEST_NO", 1));
            }
        }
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
