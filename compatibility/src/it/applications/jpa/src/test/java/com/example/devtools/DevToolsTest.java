package com.example.devtools;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** DevTools switches itself off under JUnit, so the application gets a JVM of its own. */
class DevToolsTest {

    @Test
    void reloadedEntitiesGetNewIdsAfterARestart(@TempDir Path directory) throws Exception {
        Path log = directory.resolve("log");
        Process application = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        RestartingApplication.class.getName(),
                        "--spring.datasource.url=jdbc:h2:file:" + directory.resolve("db") + ";WRITE_DELAY=0",
                        "--spring.jpa.hibernate.ddl-auto=update",
                        "--spring.devtools.livereload.enabled=false",
                        "--id-starter.jdbc.initialize-schema=always")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            application.waitFor(90, TimeUnit.SECONDS);
        } finally {
            application.destroyForcibly().waitFor();
        }

        List<String[]> saves = Files.readAllLines(log).stream()
                .filter(line -> line.startsWith("saved "))
                .map(line -> line.split(" "))
                .toList();
        assertThat(saves).as(Files.readString(log)).hasSize(2);
        assertThat(saves.get(0)).startsWith("saved", "1000", "NO1");
        assertThat(Long.parseLong(saves.get(1)[1])).isGreaterThan(1000);
        assertThat(saves.get(1)[2]).matches("NO[0-9]+").isNotEqualTo("NO1");
        assertThat(saves.get(1)[3]).contains("RestartClassLoader").isNotEqualTo(saves.get(0)[3]);
    }
}
