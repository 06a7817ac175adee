package com.example.datajdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdGenerator;
import dev.idstarter.IdGenerators;
import dev.idstarter.entity.GeneratedSequence;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.annotation.CreatedDate;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.LastModifiedDate;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.data.jdbc.repository.config.EnableJdbcAuditing;
import org.springframework.data.relational.core.mapping.InsertOnlyProperty;
import org.springframework.data.relational.core.mapping.RelationalMappingContext;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.relational.core.mapping.event.BeforeConvertCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ClassUtils;

class StartUpTest {

    private final String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";

    static class EarlyTaker {
        @Autowired
        @Qualifier("order")
        IdGenerator orderNumbers;

        String taken;

        @PostConstruct
        void take() {
            taken = orderNumbers.nextString();
        }
    }

    static class EarlyLookUp {
        final String taken;

        EarlyLookUp(IdGenerators generators) {
            taken = generators.get("key").nextString();
        }
    }

    static class LastSaver {
        @Autowired
        Purchases purchases;

        List<Purchase> stored;

        @PreDestroy
        void save() {
            purchases.save(Purchase.of(null, null));
            stored = purchases.findAll();
        }
    }

    private SpringApplicationBuilder application(Class<?>... beans) {
        return new SpringApplicationBuilder(beans)
                .sources(Application.class)
                .properties("spring.datasource.url=" + url);
    }

    private void assertMigrationComesFirst(String... arguments) {
        for (Class<?> bean : new Class<?>[] {EarlyTaker.class, EarlyLookUp.class}) {
            try (ConfigurableApplicationContext context = application(bean)
                    .properties("spring.datasource.url=jdbc:h2:mem:" + UUID.randomUUID())
                    .properties("id-starter.jdbc.initialize-schema=never", "spring.sql.init.mode=never")
                    .run(arguments)) {
                assertThat(context.getBean(bean))
                        .hasFieldOrPropertyWithValue("taken", bean == EarlyTaker.class ? "NO1" : "1000");
            }
        }
    }

    @Test
    void flywayMigratesBeforeABeanTakesAnIdDuringStartUp(@TempDir Path migrations) throws IOException {
        Files.write(
                migrations.resolve("V1__ids.sql"),
                new ClassPathResource("dev/idstarter/jdbc/schema-h2.sql").getContentAsByteArray());
        assertMigrationComesFirst("--spring.flyway.enabled=true", "--spring.flyway.locations=filesystem:" + migrations);
    }

    @Test
    void liquibaseMigratesBeforeABeanTakesAnIdDuringStartUp() {
        assertMigrationComesFirst("--spring.liquibase.enabled=true", "--spring.liquibase.analytics-enabled=false");
    }

    @Test
    void lazyInitializationStillFillsEntities() {
        try (ConfigurableApplicationContext context = application().run("--spring.main.lazy-initialization=true")) {
            assertThat(context.getBean(Purchases.class).save(Purchase.of(null, null)))
                    .isEqualTo(Purchase.of(1000L, "NO1"));
        }
    }

    @Table("BILL")
    record Audited(
            @Id @GeneratedSequence("key") Long id,
            @CreatedDate LocalDate issuedOn) {}

    @EnableJdbcAuditing
    static class Auditing {}

    @Test
    void auditingTakesAnEntityWithAnAnnotatedKeyForNew() {
        try (ConfigurableApplicationContext context =
                application(Auditing.class).run()) {
            assertThat(context.getBean(JdbcAggregateTemplate.class).save(new Audited(null, null)))
                    .hasNoNullFieldsOrProperties();
        }
    }

    @Table("BILL")
    record AuditedBill(
            @Id Long id,

            @GeneratedSequence(
                    value = "invoice",
                    scope = {"tenant", "branch"})
            String billNo,

            String tenant,
            String branch,
            @LastModifiedDate LocalDate issuedOn) {}

    @Test
    void aRecordThatAuditingCopiesGetsANewNumberAfterARollback() {
        try (ConfigurableApplicationContext context =
                application(Auditing.class).run()) {
            JdbcAggregateTemplate template = context.getBean(JdbcAggregateTemplate.class);
            TransactionTemplate transactions = context.getBean(TransactionTemplate.class);
            AuditedBill blank = new AuditedBill(null, null, "acme", "MUM", null);
            AuditedBill lost = transactions.execute(status -> {
                status.setRollbackOnly();
                return template.insert(blank);
            });
            AuditedBill other = transactions.execute(status -> template.insert(blank));

            AuditedBill retried = transactions.execute(status -> template.insert(lost));

            assertThat(other.billNo()).isEqualTo(lost.billNo()).endsWith("/1");
            assertThat(retried.billNo()).endsWith("/2");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 102})
    void onlyACallbackWithAnOrderAboveAHundredSeesTheId(int order) {
        KeyWatcher watcher = new KeyWatcher(order, new ArrayList<>());
        try (ConfigurableApplicationContext context = application()
                .initializers((GenericApplicationContext beans) -> beans.registerBean(KeyWatcher.class, () -> watcher))
                .run()) {
            context.getBean(Purchases.class).save(Purchase.of(null, null));
        }
        assertThat(watcher.seen()).containsExactly(order > 100 ? Long.valueOf(1000) : null);
    }

    record KeyWatcher(int order, List<Long> seen) implements BeforeConvertCallback<Purchase>, Ordered {
        @Override
        public int getOrder() {
            return order;
        }

        @Override
        public Purchase onBeforeConvert(Purchase purchase) {
            seen.add(purchase.id());
            return purchase;
        }
    }

    @Test
    void beanThatInjectsOnlyARepositorySavesWhileItIsDestroyed() {
        LastSaver saver;
        try (ConfigurableApplicationContext context = application(LastSaver.class)
                .run("--spring.liquibase.enabled=true", "--spring.liquibase.analytics-enabled=false")) {
            saver = context.getBean(LastSaver.class);
        }
        assertThat(saver.stored).containsExactly(Purchase.of(1000L, "NO1"));
    }

    record Frozen(
            @Id Long id,

            @InsertOnlyProperty @GeneratedSequence(value = "order", deferred = true)
            String no) {}

    static class MapsFrozen {
        MapsFrozen(RelationalMappingContext mapping) {
            mapping.getPersistentEntity(Frozen.class);
        }
    }

    @Test
    void aDeferredNumberThatNoUpdateCanWriteIsRefused() {
        assertThatThrownBy(() -> application(MapsFrozen.class).run())
                .hasMessageContainingAll("Frozen.no", "Remove @InsertOnlyProperty");
    }

    @Test
    void unknownTagInAnAggregateIsRefusedAndLeavesTheStoreAlone() {
        assertThatThrownBy(() -> application().run("--spring.config.name=none", "--id-starter.tags.key.start=1"))
                .hasMessageContainingAll("Purchase.orderNo", "'order'");
        assertThat(new JdbcTemplate(new DriverManagerDataSource(url, "sa", "")).queryForList("show tables"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "org.hibernate.Session",
                "org.apache.ibatis.session.SqlSession",
                "org.springframework.data.redis.connection.RedisConnectionFactory",
                "io.lettuce.core.RedisClient",
                "org.springframework.boot.actuate.endpoint.annotation.Endpoint",
                "io.micrometer.core.instrument.MeterRegistry",
                "org.springframework.web.servlet.DispatcherServlet"
            })
    void applicationRunsWithout(String library) {
        assertThat(ClassUtils.isPresent(library, null)).isFalse();
    }
}
