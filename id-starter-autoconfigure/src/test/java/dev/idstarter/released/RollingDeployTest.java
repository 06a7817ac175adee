package dev.idstarter.released;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.idstarter.IdGenerator;
import dev.idstarter.harness.RedisBackend;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.testservers.Programs;
import dev.idstarter.testservers.RedisServer;
import dev.idstarter.testservers.SqlServer.Kind;
import java.io.ByteArrayOutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.sql.DataSource;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.transaction.support.TransactionTemplate;

/** Release 0.2, compiled from this repository's history, runs before, beside and after today's code on the same stores. */
class RollingDeployTest {

    private static final String RELEASE = "a10de94";
    private static final String SOURCES = "id-starter-autoconfigure/src/main/";

    private static final String TAGS = """
            id-starter:
              verify-interval: 50ms
              tags:
                key: {step: 10, headroom: 0}
                cached: {store: redis, prefix: "C", date-pattern: yyyy, digits: 6, step: 10, headroom: 0}
                order: {strategy: sharded-step, prefix: "NO"}
                bill: {strategy: series, format: "B{yyyy}/{number:4}"}
                invoice: {strategy: series, gapless: true, format: "{yyyy}-{number:4}"}
                message: {strategy: snowflake}
                code: {format: "T-{number:7}", alphabet: base32, check-digit: damm, scramble-key: "correct horse battery staple, and more"}
            """;

    private static ClassLoader released;

    @AutoClose
    private final SqlBackend sql = SqlBackend.on(Kind.POSTGRESQL);

    @AutoClose
    private final RedisBackend redis = RedisBackend.on(RedisServer.shared());

    private final List<AnnotationConfigApplicationContext> contexts = new ArrayList<>();
    private final List<String> issued = new ArrayList<>();

    @BeforeAll
    static void compileTheRelease(@TempDir Path folder) throws Exception {
        String archive = folder.resolve("release.tar").toString();
        assumeTrue(
                new ProcessBuilder("git", "-C", "..", "archive", "-o", archive, RELEASE, SOURCES)
                                .start()
                                .waitFor()
                        == 0,
                "This copy lacks the release's history");
        Programs.run(List.of("tar", "-xf", archive, "-C", folder.toString()));
        Path classes = folder.resolve(SOURCES + "resources");
        Path java = folder.resolve(SOURCES + "java");
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        errors,
                        errors,
                        "-proc:none",
                        "-parameters",
                        "-Xprefer:source",
                        "-d",
                        classes.toString(),
                        "-sourcepath",
                        java.toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        java.resolve("dev/idstarter/autoconfigure/IdStarterAutoConfiguration.java")
                                .toString());
        assertThat(status).as(errors.toString(UTF_8)).isZero();
        Predicate<String> today = name -> name.replace('/', '.').startsWith("dev.idstarter");
        released = new URLClassLoader(new URL[] {classes.toUri().toURL()}, new FilteredClassLoader(today));
    }

    @AfterEach
    void close() {
        contexts.forEach(AnnotationConfigApplicationContext::close);
    }

    private AnnotationConfigApplicationContext start(ClassLoader version, String yaml) throws Exception {
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        contexts.add(context);
        context.setClassLoader(version);
        var sources = context.getEnvironment().getPropertySources();
        new YamlPropertySourceLoader()
                .load("tags", new ByteArrayResource(yaml.getBytes(UTF_8)))
                .forEach(sources::addFirst);
        sources.addFirst(new MapPropertySource(
                "stores",
                Map.of(
                        "id-starter.jdbc.initialize-schema",
                        "always",
                        "id-starter.redis.key-prefix",
                        redis.key("t").replace("{t}", ""))));
        context.registerBean(DataSource.class, sql::pool);
        context.registerBean(
                RedisConnectionFactory.class,
                () -> RedisBackend.lettuce(
                        RedisBackend.address(RedisServer.shared().port())));
        context.register(version.loadClass("dev.idstarter.autoconfigure.IdStarterAutoConfiguration"));
        context.refresh();
        return context;
    }

    private AnnotationConfigApplicationContext today(String yaml) throws Exception {
        return start(getClass().getClassLoader(), yaml);
    }

    private static String next(AnnotationConfigApplicationContext node, String tag) {
        return new TransactionTemplate(new JdbcTransactionManager(node.getBean(DataSource.class)))
                .execute(status -> ReflectionTestUtils.invokeMethod(node.getBean(tag + "IdGenerator"), "nextString"));
    }

    private void issueFromEveryTag(AnnotationConfigApplicationContext... nodes) {
        for (int i = 0; i < 30; i++) {
            for (String tag : List.of("key", "cached", "order", "bill", "invoice", "message", "code")) {
                Stream.of(nodes).forEach(node -> issued.add(next(node, tag)));
            }
        }
    }

    @Test
    void bothVersionsIssueSideBySideAndTheOldOneCanComeBack() throws Exception {
        var old = start(released, TAGS);
        issueFromEveryTag(old);

        var upgraded = today(TAGS);
        issueFromEveryTag(old, upgraded);
        old.close();
        issueFromEveryTag(upgraded, start(released, TAGS));

        assertThat(issued).doesNotHaveDuplicates();
        assertThat(next(upgraded, "invoice")).endsWith("-0151");
        assertThat(sql.sql().queryForList("SELECT stops FROM id_tag_state", Long.class))
                .containsOnly(0L);
    }

    @Test
    void thePrefixesWidthsAndMovesThatTheReleaseRecordedStillCount() throws Exception {
        String first;
        try (var old = start(released, "id-starter.tags.a: {prefix: SO, digits: 5}")) {
            first = next(old, "a");
        }
        start(released, "id-starter.tags.a: {prefix: ORD, digits: 6}").close();
        String moved = "id-starter.tags.a: {prefix: ORD, digits: 6, store: redis, moved-from.store: jdbc}";
        String last = next(start(released, moved), "a");

        var upgraded = today(moved);

        assertThat(next(upgraded, "a")).isGreaterThan(last);
        assertThat(upgraded.getBean("aIdGenerator", IdGenerator.class)
                        .parse(last)
                        .prefix())
                .isEqualTo("ORD");
        assertThatThrownBy(() -> today("id-starter.tags.b: {prefix: SO, digits: 5}"))
                .as(first)
                .hasMessageContaining("could repeat IDs of tag 'a'");
        assertThatThrownBy(() -> today("id-starter.tags.a: {prefix: ORD, digits: 6}"))
                .hasMessageContaining("has moved");
    }

    @Test
    void theReleaseRefusesASeriesThatHasItsRowsUnderAFormerName() throws Exception {
        var old = start(released, "id-starter.tags.a: {strategy: series, gapless: true}");
        next(old, "a");

        var renamed = today("id-starter.tags.b: {strategy: series, gapless: true, moved-from.tag: a}");

        assertThat(List.of(next(renamed, "b"), next(old, "a"), next(renamed, "b")))
                .containsExactly("2", "3", "4");
        assertThatThrownBy(() -> start(released, "id-starter.tags.b: {strategy: series, gapless: true}"))
                .hasMessageContaining("format version '3'");
    }
}
