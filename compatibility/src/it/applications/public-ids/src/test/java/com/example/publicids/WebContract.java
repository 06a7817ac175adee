package com.example.publicids;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.core.io.ClassPathResource;

/** What holds on MVC and on WebFlux, over a real connection. */
abstract class WebContract {

    static final String ID_41 = "cus_apafxfpk70mwdp";
    static final String ID_42 = "cus_akq8qf07enh0ew";

    /** A typo, another kind, and raw keys in the spellings that Spring's editor for numbers takes. */
    private static final List<String> BAD = List.of("cus_apafxfpk71mwdp", "ord_d7rh74dhkwcy7v", "41", "0x29", "-41");

    private static final HttpClient CLIENT = HttpClient.newHttpClient();

    @Value("${local.server.port}")
    int port;

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
    }

    /** The body of a success, and otherwise the status. */
    private static String send(HttpRequest.Builder request) throws Exception {
        HttpResponse<String> response = CLIENT.send(request.build(), BodyHandlers.ofString());
        return response.statusCode() == 200 ? response.body() : String.valueOf(response.statusCode());
    }

    String get(String path) throws Exception {
        return send(request(path));
    }

    private String post(String path, String json) throws Exception {
        return send(request(path).header("Content-Type", "application/json").POST(BodyPublishers.ofString(json)));
    }

    @Test
    void theManualsRequestsGetTheAnswersThatItShows(@Autowired CustomerLinks links) throws Exception {
        List<MatchResult> rows = Pattern.compile("\\| `GET (\\S+)` \\| (\\d+) \\| (?:`(.*)`)?")
                .matcher(new ClassPathResource("public-ids.md").getContentAsString(UTF_8))
                .results()
                .toList();

        assertThat(rows)
                .hasSize(4)
                .allSatisfy(row -> assertThat(get(row.group(1)))
                        .isEqualTo(row.group(row.group(2).equals("200") ? 3 : 2)));
        assertThat(links.linkTo(41)).isEqualTo(rows.get(0).group(1));
        assertThat(links.keyOf(ID_41)).isEqualTo(41);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/path/",
                "/primitive?id=",
                "/implicit?id=",
                "/optional?id=",
                "/record?id=",
                "/bean?id=",
                "/bean?!id=",
                "/immutable?id=",
                "/nested?query.id="
            })
    void aParameterTakesOnlyItsId(String path) throws Exception {
        assertThat(get(path + ID_41)).isEqualTo("key 41");
        assertThat(BAD).allSatisfy(bad -> assertThat(get(path + bad)).isEqualTo("400"));
    }

    @Test
    void aHeaderAndACookieTakeOnlyTheirId() throws Exception {
        assertThat(send(request("/header").header("Customer", ID_41))).isEqualTo("key 41");
        assertThat(send(request("/cookie").header("Cookie", "id=" + ID_41))).isEqualTo("key 41");
        assertThat(BAD).allSatisfy(bad -> {
            assertThat(send(request("/header").header("Customer", bad))).isEqualTo("400");
            assertThat(send(request("/cookie").header("Cookie", "id=" + bad))).isEqualTo("400");
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"/list", "/set", "/array", "/record", "/bean"})
    void severalIdsAreJoinedOrRepeated(String path) throws Exception {
        assertThat(get(path + "?ids=" + ID_41)).isEqualTo("keys [41]");
        for (String between : List.of(",", "&ids=")) {
            assertThat(get(path + "?ids=" + ID_41 + between + ID_42)).isEqualTo("keys [41, 42]");
            assertThat(get(path + "?ids=" + ID_41 + between + "42")).isEqualTo("400");
        }
        assertThat(get(path + "?ids=41")).isEqualTo("400");
    }

    @Test
    void anIndexLetsNoRawKeyThrough() throws Exception {
        assertThat(get("/bean?ids%5B0%5D=" + ID_41)).isEqualTo("keys [41]");
        assertThat(get("/bean?ids%5B0%5D=41")).isEqualTo("400");
        assertThat(get("/record?ids%5B0%5D=41")).isEqualTo("400");
    }

    @Test
    void aRecordComesBackAsItWentOut() throws Exception {
        String json = get("/customers/" + ID_41);

        assertThat(post("/body", json)).isEqualTo("key 41");
        assertThat(post("/customers", json)).isEqualTo(json);
    }

    @Test
    void aBodyTakesOnlyIds() throws Exception {
        assertThat(BAD)
                .allSatisfy(bad ->
                        assertThat(post("/body", "{\"id\":\"" + bad + "\"}")).isEqualTo("400"));
        assertThat(post("/body", "{\"id\":41}")).isEqualTo("400");
        assertThat(post("/body", "{\"orders\":[7]}")).isEqualTo("400");
    }

    @Test
    void aNullStaysNull() throws Exception {
        String json = "{\"id\":null,\"name\":\"Ada\",\"orders\":null}";

        assertThat(post("/customers", json)).isEqualTo(json);
        assertThat(List.of("/implicit", "/optional", "/record", "/bean")).allSatisfy(path -> {
            assertThat(get(path)).isEqualTo("key null");
            assertThat(get(path + "?id=")).isEqualTo("key null");
        });
        assertThat(get("/primitive")).isEqualTo("400");
        assertThat(get("/primitive?id=")).isEqualTo("400");
    }

    @Test
    void aParameterWithoutTheAnnotationIsUntouched() throws Exception {
        assertThat(get("/plain?id=41")).isEqualTo("key 41");
        assertThat(get("/plain?id=" + ID_41)).isEqualTo("400");
    }

    @Test
    void actuatorShowsOtherValuesButNotTheSecret() throws Exception {
        assertThat(get("/actuator/env")).contains("PUBLIC_ID_KEY", "id-starter.public-id-key", "\"always\"");
        assertThat(List.of("env", "env/id-starter.public-id-key", "configprops", "beans", "conditions"))
                .allSatisfy(endpoint ->
                        assertThat(get("/actuator/" + endpoint)).startsWith("{").doesNotContain("horse"));
    }
}
