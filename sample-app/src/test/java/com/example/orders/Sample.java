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
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The built jar, running in a process and a folder of its own. */
final class Sample extends ServerProcess {

    static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final List<String> command = new ArrayList<>();

    private Sample(List<String> jvmOptions, String... arguments) {
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(jvmOptions);
        command.addAll(List.of(
                "-jar", Path.of("target/sample-app.jar").toAbsolutePath().toString()));
        command.addAll(List.of("--server.address=" + Loopback.HOST, "--server.port=" + port()));
        command.addAll(List.of(arguments));
        restart();
    }

    static Sample onH2() {
        return new Sample(QUICK_START);
    }

    static Sample onMySql(Database database, List<String> jvmOptions) {
        return new Sample(
                jvmOptions,
                "--spring.profiles.active=mysql",
                "--MYSQL_URL=" + database.url(),
                "--MYSQL_USER=" + database.user(),
                "--MYSQL_PASSWORD=" + database.password());
    }

    String url(String path) {
        return "http://" + Loopback.HOST + ":" + port() + path;
    }

    HttpResponse<String> get(String path) {
        return send(HttpRequest.newBuilder(URI.create(url(path))));
    }

    HttpResponse<String> post(String path, String json) {
        return send(HttpRequest.newBuilder(URI.create(url(path)))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json)));
    }

    List<String> take(String tag, int count) {
        return bodyOf(get("/sequence/getSequence?prefix=" + tag + "&count=" + count))
                .lines()
                .toList();
    }

    static JsonNode json(HttpResponse<String> reply) {
        return JsonMapper.shared().readTree(bodyOf(reply));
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
        bodyOf(get("/constant"));
    }
}
