package dev.idstarter.autoconfigure;

import static dev.idstarter.harness.Threads.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;

import dev.idstarter.IdGenerator;
import dev.idstarter.IdGenerators;
import dev.idstarter.UnknownTagException;
import dev.idstarter.harness.MovableClock;
import dev.idstarter.harness.Node;
import dev.idstarter.harness.SqlBackend;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.TagCatalog;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

@ExtendWith(OutputCaptureExtension.class)
class BeansTest {

    @AutoClose
    final SqlBackend store = SqlBackend.h2();

    record Checkout(
            @Qualifier("order") IdGenerator numbers,
            @Qualifier("TEST_NO") IdGenerator serials) {}

    private static Node.Builder withoutStore() {
        return Node.builder(Node::close);
    }

    @Test
    void eachTagIsABeanWithItsQualifierAndItsOwnStrategy(CapturedOutput log) {
        var context = store.node()
                .clock(MovableClock.at("2018-07-30T12:00:00Z"))
                .tag("order")
                .tag("TEST_NO", "strategy=sharded-step", "prefix=NO", "zone=Asia/Shanghai")
                .bean("order", String.class, () -> "a bean of the application's with the tag's name")
                .customize(each -> each.registerBean(Checkout.class))
                .start()
                .context();

        Checkout checkout = context.getBean(Checkout.class);
        assertThat(checkout.numbers()).isSameAs(context.getBean("orderIdGenerator"));
        assertThat(checkout.numbers().nextString()).isEqualTo("1");
        assertThat(checkout.serials().nextString()).isEqualTo("NO2018073000000001");
        assertThat(context.getBean(IdGenerators.class).tags()).containsExactly("order", "TEST_NO");
        assertThat(log.getOut())
                .containsOnlyOnce("Tag 'order': strategy segment, store jdbc, zone UTC, reset never, IDs {number}")
                .containsOnlyOnce("Tag 'TEST_NO': strategy sharded-step, store jdbc, zone Asia/Shanghai, reset daily,"
                        + " IDs NO{yyyyMMdd}{8 digits}");
    }

    @Test
    void anApplicationsBeanReplacesATagEverywhereAndNeedsNoCounter() {
        IdGenerator own = mock(IdGenerator.class);
        Node node = store.node()
                .tag("order")
                .tag("TEST_NO")
                .bean("orderIdGenerator", IdGenerator.class, () -> own)
                .customize(each -> each.registerBean(Checkout.class))
                .start();

        assertThat(node.tag("order")).isSameAs(own);
        assertThat(node.context().getBean(Checkout.class).numbers()).isSameAs(own);
        assertThat(store.counter("order")).isNull();
    }

    @Test
    void anUnknownTagThrows() {
        Node node = store.node().tag("order").start();

        assertThatThrownBy(() -> node.tag("ORDER"))
                .isInstanceOf(UnknownTagException.class)
                .hasMessageContaining("'ORDER'");
    }

    @Test
    void disabledItDefinesNothingAndChecksNothing() {
        var context = store.node()
                .with("enabled=false")
                .tag("order", "typo=1")
                .start()
                .context();

        assertThat(context.getBeansOfType(IdGenerator.class)).isEmpty();
        assertThat(context.getBeansOfType(IdGenerators.class)).isEmpty();
    }

    @Test
    void withoutTagsItNeedsNoStore() {
        try (Node node = Node.builder(started -> {}).start()) {
            assertThat(node.context().getBean(IdGenerators.class).tags()).isEmpty();
        }
    }

    @Test
    void aMissingStoreIsRefusedByName() {
        assertThat(withoutStore().tag("order").refusal())
                .contains("no DataSource", "tag 'order'", "spring.datasource.url");
        assertThat(withoutStore().tag("order", "store=redis").refusal())
                .contains("RedisConnectionFactory", "tag 'order'");
        assertThat(withoutStore().tag("order", "store=custom").refusal()).contains("SegmentSource", "tag 'order'");
        assertThat(store.node()
                        .tag("order")
                        .bean("second", DataSource.class, store::pool)
                        .refusal())
                .contains("several DataSource beans", "@IdDataSource");
    }

    @Test
    void byDefaultTablesAreCreatedOnlyInMemory(@TempDir Path folder) {
        Node.Builder builder =
                store.node().with("jdbc.initialize-schema=embedded").tag("order");
        assertThat(builder.start().tag("order").nextLong()).isEqualTo(1);

        builder.bean(
                "dataSource", DataSource.class, () -> new DriverManagerDataSource("jdbc:h2:" + folder.resolve("db")));

        assertThat(builder.refusal()).contains("schema-h2.sql", "initialize-schema");
    }

    @Test
    void withTwoClocksTimeComesFromTheSystem() {
        Year before = Year.now(ZoneOffset.UTC);
        Node node = store.node()
                .clock(MovableClock.at("2018-07-30T12:00:00Z"))
                .bean("other", Clock.class, () -> MovableClock.at("2017-07-30T12:00:00Z"))
                .tag("t", "date-pattern=yyyy")
                .start();

        assertThat(node.tag("t").nextString()).isIn(before + "1", Year.now(ZoneOffset.UTC) + "1");
    }

    @Test
    void theThreadsAreFewAndEndWithTheContext() {
        Set<Thread> before = ownThreads();
        Node.Builder builder = store.node();
        for (int i = 0; i < 50; i++) {
            builder.tag("t" + i, i % 2 == 0 ? "strategy=segment" : "strategy=sharded-step");
        }
        Node node = builder.start();
        Set<Thread> started = ownThreads();
        started.removeAll(before);
        assertThat(started).hasSize(5);

        node.close();

        eventually(() -> assertThat(started).noneMatch(Thread::isAlive));
    }

    private static Set<Thread> ownThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("id-starter"))
                .collect(Collectors.toCollection(HashSet::new));
    }

    @Test
    void aWidthThatOnlyTheRowsShowIsCheckedAgainstTheEntitiesBeforeAnyWrite() {
        store.runSchemaScript();
        store.insertShards("wide", "2018-07-24", "NO");
        store.sql().update("UPDATE id_sequence SET seq_len = 12");

        String refusal = store.node()
                .tag("wide", "strategy=sharded-step")
                .customize(context -> context.registerBean("early", Object.class, () -> {
                    context.getBean(TagCatalog.class).check("wide", Long.class, "Order.number");
                    return new Object();
                }))
                .refusal();

        assertThat(refusal).contains("Order.number", "20 digits wide");
        assertThat(store.rows("id_tag_state")).isEmpty();
    }

    @Test
    void aRefusalIsReportedAsItsProblemAndItsFix(CapturedOutput log) {
        SpringApplication application = new SpringApplication(IdStarterAutoConfiguration.class);
        application.setWebApplicationType(WebApplicationType.NONE);

        assertThatThrownBy(() -> application.run("--id-starter.tags.order.stepp=5"))
                .isInstanceOf(SetupException.class);
        assertThatThrownBy(() -> application.run("--id-starter.tags.order.step=many"))
                .isInstanceOf(RuntimeException.class);

        assertThat(log.getOut())
                .containsPattern(
                        "Description:\\s+Tag 'order' has no property 'stepp'.*\\s+Action:\\s+Did you mean step\\?")
                .containsPattern(
                        "Description:\\s+The value 'many' of id-starter.tags.order.step .*\\s+Action:\\s+Set it to");
    }
}
