package com.example.orders;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.Loopback;
import dev.idstarter.testservers.ServerProcess;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.init.ScriptUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The built jar, running in a process and a folder of its own. */
final class Sample extends ServerProcess {

    static final String JAR = Path.of("target/sample-app.jar").toAbsolutePath().toString();

    static final List<String> QUICK_START = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xms256m",
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote",
            "-jar",
            JAR);

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static Sample shared;

    private final List<String> command = new ArrayList<>();

    private Sample(List<String> launch, String... arguments) {
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(launch);
        command.addAll(List.of("--server.address=" + Loopback.HOST, "--server.port=" + port()));
        // A zone where it is about noon, so that no year begins during a test.
        ZoneOffset noon = ZoneOffset.ofHours(12 - LocalTime.now(ZoneOffset.UTC).getHour());
        command.add("--id-starter.tags.invoice.zone=" + noon);
        command.addAll(List.of(arguments));
    }

    /** One sample with no set-up, for every test that leaves it running. It ends with the JVM. */
    static synchronized Sample shared() {
        if (shared == null) {
            shared = new Sample(QUICK_START).started();
        }
        return shared;
    }

    /** Starts on a data folder that a script on the class path has written. */
    static Sample onH2(String script) throws SQLException {
        Sample sample = new Sample(QUICK_START);
        try (Connection h2 =
                DriverManager.getConnection("jdbc:h2:file:" + sample.folder().resolve("data/sample"))) {
            ScriptUtils.executeSqlScript(h2, new ClassPathResource(script));
        }
        return sample.started();
    }

    /** @param launch what follows {@code java}, up to the application's arguments */
    static Sample onMySql(Database database, List<String> launch) {
        return new Sample(
                        launch,
                        "--spring.profiles.active=mysql",
                        "--MYSQL_URL=" + database.url(),
                        "--MYSQL_USER=" + database.user(),
                        "--MYSQL_PASSWORD=" + database.password())
                .started();
    }

    private Sample started() {
        restart();
        return this;
    }

    String url(String path) {
        return "http://" + Loopback.HOST + ":" + port() + path;
    }

    HttpResponse<String> get(String path) {
        return send(HttpRequest.newBuilder(URI.create(url(path))));
    }

    HttpResponse<String> post(String path, String json) {
        return send("POST", path, json);
    }

    private HttpResponse<String> send(String method, String path, String json) {
        return send(HttpRequest.newBuilder(URI.create(url(path)))
                .header("Content-Type", "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(json)));
    }

    JsonNode order(String item) {
        return json(post("/orders", "{\"item\":\"" + item + "\"}"));
    }

    HttpResponse<String> invoice(JsonNode order, String shop, boolean fail) {
        return post(
                "/orders/" + order.get("id").asString() + "/invoice",
                "{\"shop\":\"" + shop + "\",\"fail\":" + fail + "}");
    }

    HttpResponse<String> useFormat(String shop, String template) {
        return send("PUT", "/shops/" + shop + "/format", "{\"template\":\"" + template + "\"}");
    }

    List<String> items() {
        return json(get("/orders")).findValuesAsString("item");
    }

    /** The count at the end of an order's invoice number. */
    static int invoiceCount(HttpResponse<String> reply) {
        String number = json(reply).get("invoiceNo").asString();
        return Integer.parseInt(number.substring(number.lastIndexOf('-') + 1));
    }

    List<String> take(String tag, int count) {
        return bodyOf(get("/sequence/getSequence?prefix=" + tag + "&count=" + count))
                .lines()
                .toList();
    }

    static JsonNode json(HttpResponse<String> reply) {
        return JsonMapper.shared().readTree(bodyOf(reply));
    }

    static void assertRefused(HttpResponse<String> reply, int status, String reason) {
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(status);
        assertThat(reply.body()).contains(reason);
    }

    private static String bodyOf(HttpResponse<String> reply) {
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
        return reply.body();
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) {
        return CLIENT.sendAsync(request.timeout(Duration.ofSeconds(15)).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    @Override
    protected List<String> command() {
        return command;
    }

    @Override
    protected void probe() {
        bodyOf(get("/"));
    }
}
