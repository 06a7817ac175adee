package com.example.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import dev.idstarter.IdGenerators;
import dev.idstarter.SeriesFormat;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;

class SeriesTest extends ServiceCaller {

    private static final String SEQUENCE = "/sequence/getSequence?prefix=";

    @Test
    void scopeAndDateChooseTheCounter() {
        String march = SEQUENCE + "invoice&scope=a,b&scope=MUM&date=2026-03-31";

        assertThat(head(march)).isEqualTo(200);
        assertThat(get(march + "&count=2").body()).isEqualTo("26/MUM/0001\n26/MUM/0002");
        assertThat(get(march.replace("2026", "2025")).body()).isEqualTo("25/MUM/0001");
        assertThat(get(march.replace("a,b", "other")).body()).isEqualTo("26/MUM/0001");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            invoice                                   | 400 | [tenant, branch], but got 0
            invoice&scope=a                           | 400 | [tenant, branch], but got 1
            invoice&scope=%3Cb%3E%0A&scope=b          | 400 | <b>?' has a control character
            invoice&scope=a&scope=b&date=31.3.2026    | 400 | such as 2026-03-31
            invoice&scope=a&scope=b&date=             | 400 | such as 2026-03-31
            invoice&scope=a&scope=b&date=1926-03-31   | 400 | 2000 to 2099
            audited                                   | 404 | is gapless
            """)
    void aRefusalNamesItsCause(String query, int status, String cause) {
        HttpResponse<String> reply = get(SEQUENCE + query);

        assertThat(reply.statusCode()).isEqualTo(status).isEqualTo(head(SEQUENCE + query));
        assertThat(JsonPath.<String>read(reply.body(), "$.detail")).contains(cause);
    }

    @Test
    void monitoringAddsUpTheScopesAndNamesNone() {
        assertThat(get("/api/segment/get/pickup?scope=harbour").body()).isEqualTo("1");
        assertThat(get(SEQUENCE + "pickup&scope=uptown&count=99").body()).endsWith("99");
        assertThat(get(SEQUENCE + "pickup&scope=uptown").statusCode()).isEqualTo(409);

        String ids = get("/actuator/ids").body();
        String meters = get("/actuator/prometheus").body();
        assertThat(JsonPath.<Map<String, Object>>read(ids, "$.tags.pickup"))
                .containsAllEntriesOf(
                        Map.of("strategy", "series", "state", "issuing", "issued", 100, "capacityUsed", 1.0));
        assertThat(meters).contains("id_starter_issued_total{strategy=\"series\",tag=\"pickup\"} 100.0");
        assertThat(ids + meters).doesNotContain("harbour", "uptown");
    }

    @Test
    void theRouteNumbersEachScopeInItsOwnFormat(@Autowired IdGenerators generators) {
        generators.series("quote").in("acme").useFormat(SeriesFormat.of("<b>{yy}/{number}"));
        String quote = SEQUENCE + "quote&date=2026-03-31&scope=";

        assertThat(get(quote + "acme&count=2").body()).isEqualTo("<b>26/1\n<b>26/2");
        assertThat(get(quote + "acme").headers().firstValue("Content-Type")).hasValue("text/plain;charset=UTF-8");
        assertThat(get(quote + "globex").body()).isEqualTo("Q1");
        assertThat(get(quote.replace("2026", "1926") + "acme").statusCode()).isEqualTo(400);
        assertThat(get("/api/segment/get/quote?scope=globex").statusCode()).isEqualTo(400);

        String first = get("/actuator/ids/quote?size=1").body();
        String second = get("/actuator/ids/quote?after=" + JsonPath.read(first, "$.next"))
                .body();
        assertThat(JsonPath.<List<Object>>read(first, "$.counters"))
                .containsExactly(
                        Map.of("scope", List.of("acme"), "reset", "yearly", "period", "2026-01-01", "last", 3));
        assertThat(second).contains("globex").doesNotContain("acme", "next");
    }

    @ParameterizedTest
    @CsvSource({"quote?size=0, 400", "quote?size=x, 400", "quote?after=x, 400", "metered, 404", "unknown, 404"})
    void theListOfCountersRefusesABadRequest(String path, int status) {
        assertThat(get("/actuator/ids/" + path).statusCode()).isEqualTo(status);
    }

    private int head(String path) {
        return send(request(path).method("HEAD", HttpRequest.BodyPublishers.noBody()))
                .statusCode();
    }
}
