package com.example.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

class RoutesTest extends ServiceCaller {

    private static final String SEQUENCE = "/sequence/getSequence?prefix=";
    private static final String LEAF = "/api/segment/get/";

    @Test
    void oneIdIsPlainTextAndNothingElse() {
        HttpResponse<String> reply = get(SEQUENCE + "serial");
        assertReply(reply, 200, "text/plain");
        assertThat(reply.body()).matches("NO\\d{18}");
    }

    @Test
    void batchHasOneIdOnEachLine() {
        assertThat(get(SEQUENCE + "serial&count=1000").body().split("\n", -1))
                .hasSize(1000)
                .doesNotHaveDuplicates()
                .allMatch(id -> id.matches("NO\\d{18}"));
    }

    @Test
    void jsonCarriesEvenNumericIdsAsStrings() {
        HttpResponse<String> reply = send(request(SEQUENCE + "user&count=2").header("Accept", "application/json"));
        assertReply(reply, 200, "application/json");
        assertThat(reply.body()).matches("\\{\"ids\":\\[\"\\d+\",\"\\d+\"]}");
    }

    @Test
    void anyTextInAnIdArrivesAsItIs() {
        String json = send(request(SEQUENCE + "quoted").header("Accept", "application/json"))
                .body();
        assertThat(JsonPath.<List<String>>read(json, "$.ids")).containsExactly("a\"b\\1");
        assertThat(get(SEQUENCE + "%E8%AE%A2%E5%8D%95").body()).matches("单\\d+");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            */*                                           | text/plain
            text/html,application/xml;q=0.9,*/*;q=0.8     | text/plain
            text/html, image/gif, *; q=.2, */*; q=.2      | text/plain
            text/plain, application/json, */*             | text/plain
            application/xml                               | text/plain
            application/json;q=0                          | text/plain
            application/json, text/plain, */*             | application/json
            */*, application/json                         | application/json
            text/plain;q=0.5, application/json            | application/json
            """)
    void replyIsJsonOnlyForACallerWhoPrefersIt(String accept, String type) {
        assertReply(send(request(SEQUENCE + "user").header("Accept", accept)), 200, type);
    }

    @Test
    void leafRouteGivesTheBareNumberWhateverIsAccepted() {
        HttpResponse<String> reply = send(request(LEAF + "serial").header("Accept", "application/json"));
        assertReply(reply, 200, "text/plain");
        assertThat(reply.body()).matches("\\d{18}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            /sequence/getSequence                                | 400 | 'prefix' is missing
            /sequence/getSequence?prefix=                        | 400 | 'prefix' is missing
            /sequence/getSequence?prefix=user&prefix=tiny        | 400 | more than once
            /sequence/getSequence?prefix=user&count=0            | 400 | 1 to 1000
            /sequence/getSequence?prefix=user&count=1001         | 400 | 1 to 1000
            /sequence/getSequence?prefix=user&count=-1           | 400 | 1 to 1000
            /sequence/getSequence?prefix=user&count=             | 400 | 1 to 1000
            /sequence/getSequence?prefix=user&count=1.5          | 400 | 1 to 1000
            /sequence/getSequence?prefix=user&count=99999999999  | 400 | 1 to 1000
            /api/segment/get/dashed                              | 400 | not 64-bit numbers
            /api/segment/get/replaced                            | 400 | not 64-bit numbers
            /sequence/getSequence?prefix=USER                    | 404 | There is no tag 'USER'.
            /sequence/getSequence?prefix=hidden                  | 404 | There is no tag 'hidden'.
            /api/segment/get/hidden                              | 404 | There is no tag 'hidden'.
            /api/segment/get/no.such                             | 404 | There is no tag 'no.such'.
            /sequence/getSequence?prefix=tiny&count=10           | 409 | too few numbers
            /sequence/getSequence?prefix=stopped                 | 423 | stopped
            /api/segment/get/stopped                             | 423 | stopped
            /sequence/getSequence?prefix=broken                  | 500 | log
            /api/segment/get/broken                              | 500 | log
            /sequence/getSequence?prefix=down                    | 503 | unavailable
            /api/segment/get/down                                | 503 | unavailable
            """)
    void errorIsAProblemDetailWithoutSql(String path, int status, String detail) {
        HttpResponse<String> reply = send(request(path).header("Accept", "text/plain"));
        assertReply(reply, status, "application/problem+json");
        assertThat(JsonPath.<Integer>read(reply.body(), "$.status")).isEqualTo(status);
        assertThat(JsonPath.<String>read(reply.body(), "$.detail")).contains(detail);
        assertThat(reply.body()).doesNotContain("leafsegment");
        assertThat(reply.headers().firstValue("Retry-After").isPresent()).isEqualTo(status == 503);
    }

    @Test
    void malformedAcceptHeaderIsABadRequest() {
        assertReply(send(request(SEQUENCE + "user").header("Accept", "json")), 400, "application/problem+json");
    }

    @Test
    void queryThatIsNotUtf8IsABadRequest() {
        assertReply(get(SEQUENCE + "user&count=%FF"), 400, "application/problem+json");
    }

    @Test
    void headAndRefusedRequestsUseNoId() {
        long before = Long.parseLong(get(LEAF + "counted").body());

        assertReply(send(withMethod("HEAD", SEQUENCE + "counted&count=5")), 200, "text/plain");
        assertReply(send(withMethod("HEAD", LEAF + "counted")), 200, "text/plain");
        assertThat(send(withMethod("HEAD", LEAF + "hidden")).statusCode()).isEqualTo(404);
        assertThat(send(withMethod("OPTIONS", LEAF + "counted")).body()).isEmpty();
        assertThat(get(SEQUENCE + "counted&count=1001").statusCode()).isEqualTo(400);

        assertThat(get(LEAF + "counted").body()).isEqualTo(Long.toString(before + 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {SEQUENCE + "user", LEAF + "user"})
    void applicationsSecurityGuardsTheRoutes(String path) {
        assertThat(send(anonymous(path)).statusCode()).isEqualTo(401);
    }

    @Test
    void applicationKeepsItsOwnErrorHandling() {
        assertThat(get("/own").body()).isEqualTo("own handler: The application's own call failed.");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void callersTextStaysText(CapturedOutput log) {
        HttpResponse<String> reply =
                send(request(SEQUENCE + "%3Cb%3E%22tea%0D%0Asecond%20line").header("Accept", "text/html"));
        assertReply(reply, 404, "application/problem+json");
        assertThat(JsonPath.<String>read(reply.body(), "$.detail"))
                .isEqualTo("There is no tag '<b>\"tea??second line'.");
        assertThat(log).doesNotContain("\nsecond line");
    }

    private HttpRequest.Builder withMethod(String method, String path) {
        return request(path).method(method, HttpRequest.BodyPublishers.noBody());
    }

    private static void assertReply(HttpResponse<String> reply, int status, String type) {
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(status);
        assertThat(reply.headers().firstValue("Content-Type").orElseThrow()).startsWith(type);
        assertThat(reply.headers().allValues("Cache-Control")).containsExactly("no-store");
        assertThat(reply.headers().allValues("X-Content-Type-Options")).containsExactly("nosniff");
    }
}
