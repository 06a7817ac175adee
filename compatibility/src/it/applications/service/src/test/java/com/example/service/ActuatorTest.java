package com.example.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.jayway.jsonpath.JsonPath;
import dev.idstarter.IdGenerator;
import dev.idstarter.IdGenerators;
import dev.idstarter.SequenceExhaustedException;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class ActuatorTest extends ServiceCaller {

    @Test
    void metersEndpointAndHealthFollowATagUntilItIsExhausted(@Autowired IdGenerators generators) {
        IdGenerator metered = generators.get("metered");
        metered.nextLongs(3);

        String labels = "strategy=\"segment\",tag=\"metered\"} ";
        assertThat(get("/actuator/prometheus").body())
                .contains(
                        "id_starter_issued_total{" + labels + "3.0",
                        "id_starter_waits_total{" + labels,
                        "id_starter_buffered{" + labels,
                        "id_starter_headroom_seconds{" + labels,
                        "id_starter_capacity_used{" + labels,
                        "id_starter_reservations_seconds_count{outcome=\"failure\"," + labels + "0",
                        "id_starter_reservations_seconds_sum{outcome=\"success\"," + labels);
        assertThat(JsonPath.<Map<String, Object>>read(get("/actuator/ids").body(), "$.tags.metered"))
                .containsAllEntriesOf(Map.of("strategy", "segment", "store", "custom", "state", "issuing", "issued", 3))
                .containsKeys("format", "buffered", "rate", "capacityUsed");
        assertThat(JsonPath.<String>read(get("/actuator/ids").body(), "$.tags.serial.period"))
                .matches("\\d{4}-\\d\\d-\\d\\d");
        assertThat(get("/actuator/health/idStarter").body()).contains("UP").doesNotContain("metered");

        for (long expected = 4; expected <= 99; expected++) {
            assertThat(metered.nextLong()).as("monitoring used no ID").isEqualTo(expected);
        }
        assertThatExceptionOfType(SequenceExhaustedException.class).isThrownBy(metered::nextLong);

        String health = get("/actuator/health").body();
        assertThat(JsonPath.<String>read(health, "$.components.idStarter.status"))
                .isEqualTo("UP");
        assertThat(JsonPath.<List<String>>read(health, "$.components.idStarter.details.exhausted"))
                .contains("metered");
        assertThat(get("/actuator/prometheus").body()).contains("id_starter_capacity_used{" + labels + "1.0");
    }

    @Test
    void endpointIsReadOnly() {
        assertThat(send(request("/actuator/ids").method("OPTIONS", HttpRequest.BodyPublishers.noBody()))
                        .headers()
                        .firstValue("Allow")
                        .orElseThrow()
                        .split(", ?"))
                .containsExactlyInAnyOrder("GET", "HEAD", "OPTIONS");
    }
}
