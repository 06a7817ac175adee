package com.example.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdGenerators;
import java.lang.management.ManagementFactory;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import javax.management.JMException;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.context.TestPropertySource;

@TestPropertySource(
        properties = {
            "id-starter.verify-interval=50ms",
            "id-starter.tags.web.step=10",
            "id-starter.tags.jmx.step=10",
            "spring.jmx.enabled=true",
            "management.endpoints.web.exposure.include=idsresume,prometheus,ids",
            "management.endpoint.idsresume.access=unrestricted",
            "management.endpoints.jmx.exposure.include=idsresume"
        })
class ResumeTest extends ServiceCaller {

    @Autowired
    IdGenerators generators;

    @Autowired
    JdbcTemplate sql;

    private void rewind(String tag) {
        sql.update("UPDATE leafsegment SET max_id = 3 WHERE biz_tag = ?", tag);
        await().pollInterval(Duration.ofMillis(20))
                .until(() -> sql.queryForObject("SELECT stop_mark FROM id_tag_state WHERE tag = ?", Long.class, tag)
                        != null);
    }

    private HttpResponse<String> post(String json) {
        return send(request("/actuator/idsresume")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json)));
    }

    @Test
    void aStoppedTagShowsInItsGaugeAndIsResumedOverHttp() {
        rewind("web");
        assertThat(get("/actuator/prometheus").body())
                .contains(
                        "id_starter_state{state=\"stopped\",strategy=\"segment\",tag=\"web\"} 1.0",
                        "id_starter_state{state=\"issuing\",strategy=\"segment\",tag=\"web\"} 0.0");

        assertThat(JsonPath.<String>read(post("{\"margin\": 5}").body(), "$.tags.web.nextId"))
                .isEqualTo("16");
        HttpResponse<String> refused = post("{\"tag\": \"web\", \"highestId\": \"x\", \"apply\": true}");
        assertThat(refused.statusCode()).isEqualTo(400);
        assertThat(refused.body()).contains("'x' is not an ID of tag 'web'");
        assertThatThrownBy(generators.get("web")::nextLong).isInstanceOf(CounterRewoundException.class);

        assertThat(post("{\"margin\": 5, \"apply\": true}").statusCode()).isEqualTo(200);
        assertThat(generators.get("web").nextLong()).isEqualTo(16);
    }

    @Test
    void aStoppedTagIsResumedOverJmx() throws JMException {
        rewind("jmx");
        String text = String.class.getName();

        ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("org.springframework.boot:type=Endpoint,name=Idsresume"),
                        "resume",
                        new Object[] {"jmx", "", "5", "true"},
                        new String[] {text, text, text, text});

        assertThat(generators.get("jmx").nextLong()).isEqualTo(16);
    }
}
