package com.example.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdGenerator;
import dev.idstarter.testservers.Loopback;
import dev.idstarter.testservers.ServerProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

class RemoteOnlyTest {

    private static final ZoneId SERVERS_ZONE = ZoneId.of("Pacific/Kiritimati");
    private static final Sample server = new Sample();

    @SpringBootConfiguration
    @EnableAutoConfiguration
    static class Client {}

    static final class Sample extends ServerProcess {

        @Override
        protected List<String> command() {
            return List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-XX:+UseSerialGC",
                    "-jar",
                    System.getProperty("sample.jar"),
                    "--server.address=" + Loopback.HOST,
                    "--server.port=" + port(),
                    "--server.servlet.context-path=/ids",
                    "--id-starter.web.ranges=true",
                    "--id-starter.tags.parcel.format=P-{yyMMdd}-{number:6}",
                    "--id-starter.tags.parcel.zone=" + SERVERS_ZONE);
        }

        @Override
        protected void probe() throws IOException {
            new Socket(InetAddress.getLoopbackAddress(), port()).close();
        }
    }

    @BeforeAll
    static void startServer() {
        server.restart();
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    private static ConfigurableApplicationContext start(String tag) {
        return SpringApplication.run(
                Client.class,
                "--id-starter.remote.urls=http://" + Loopback.HOST + ":" + server.port() + "/ids",
                "--id-starter.tags." + tag + ".store=remote");
    }

    @Test
    void aClientWithoutAnyStoreOrWebLibraryIssuesInItsServersFormat() {
        assertThat(List.of(
                        "org.springframework.jdbc.core.JdbcTemplate",
                        "org.springframework.data.redis.connection.RedisConnectionFactory",
                        "org.springframework.http.HttpStatus",
                        "jakarta.servlet.Servlet",
                        "com.fasterxml.jackson.databind.ObjectMapper",
                        "tools.jackson.databind.ObjectMapper"))
                .noneMatch(type -> ClassUtils.isPresent(type, null));
        LocalDate before = LocalDate.now(SERVERS_ZONE);

        try (ConfigurableApplicationContext client = start("parcel")) {
            IdGenerator parcels = client.getBean("parcelIdGenerator", IdGenerator.class);
            List<String> ids = parcels.nextStrings(25_000);

            assertThat(ids).doesNotHaveDuplicates().allMatch(id -> id.matches("P-\\d{6}-\\d{6}"));
            assertThat(parcels.parse(ids.get(0)).date().orElseThrow()).isBetween(before, LocalDate.now(SERVERS_ZONE));
        }
    }

    @Test
    void aScrambledTagIsNotLeased() {
        assertThatThrownBy(() -> start("tracking")).hasStackTraceContaining("no server leases it");
    }
}
