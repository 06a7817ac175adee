package com.example.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SnowflakeTest extends ServiceCaller {

    @Test
    void theRoutesServeRisingKeysThatMonitoringCounts() {
        long first = Long.parseLong(get("/api/snowflake/get/message").body());
        long second = Long.parseLong(get("/sequence/getSequence?prefix=message").body());

        String ids = get("/actuator/ids").body();
        assertThat(first).isGreaterThan(1L << 60).isLessThan(second);
        assertThat(JsonPath.<Map<String, Object>>read(ids, "$.tags.message"))
                .containsAllEntriesOf(Map.of("strategy", "snowflake", "state", "issuing", "issued", 2));
        assertThat(get("/actuator/prometheus").body())
                .contains("id_starter_issued_total{strategy=\"snowflake\",tag=\"message\"} 2.0");
    }
}
