package com.example.factories;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.idstarter.IdGenerator;
import dev.idstarter.entity.GeneratedSequence;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.Transient;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.event.spi.EventType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.ConfigDataApplicationContextInitializer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.data.annotation.CreatedDate;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

/** Entity manager factories that Boot did not build, and what each refuses at start-up. */
class FactoriesTest {

    @EnableAutoConfiguration
    static class Bare {}

    record Checkout(@Qualifier("order") IdGenerator orderNumbers) {}

    private final String url = memoryUrl();
    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withInitializer(new ConfigDataApplicationContextInitializer())
            .withPropertyValues("spring.datasource.url=" + url, "spring.data.jpa.repositories.enabled=false")
            .withUserConfiguration(Bare.class);

    private static String memoryUrl() {
        return "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
    }

    private static LocalContainerEntityManagerFactoryBean factory(Class<?> entity) {
        DataSource own = new DriverManagerDataSource(memoryUrl());
        LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(own);
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setManagedTypes(PersistenceManagedTypes.of(entity.getName()));
        factory.setJpaPropertyMap(Map.of("hibernate.hbm2ddl.auto", "create"));
        return factory;
    }

    private static ApplicationContextRunner withFactory(ApplicationContextRunner runner, String name, Class<?> entity) {
        return runner.withBean(
                name,
                LocalContainerEntityManagerFactoryBean.class,
                () -> factory(entity),
                definition -> definition.setPrimary(name.equals("first")));
    }

    private static String persist(ApplicationContext context, String factory) {
        try (EntityManager em =
                context.getBean(factory, EntityManagerFactory.class).createEntityManager()) {
            Invoice invoice = new Invoice();
            em.getTransaction().begin();
            em.persist(invoice);
            em.getTransaction().commit();
            em.clear();
            return invoice.id + " " + em.find(Invoice.class, invoice.id).orderNo;
        }
    }

    @Test
    void twoFactoriesBuiltByHandShareTheTags() {
        withFactory(withFactory(runner, "first", Invoice.class), "second", Invoice.class)
                .run(context -> {
                    assertThat(persist(context, "first")).isEqualTo("1000 NO1");
                    assertThat(persist(context, "second")).isEqualTo("1001 NO2");
                });
    }

    @Test
    void twoLiveContextsEachUseTheirOwnTags() {
        ApplicationContextRunner one = withFactory(runner, "first", Invoice.class);
        one.run(outer -> one.withPropertyValues(
                        "spring.datasource.url=" + memoryUrl(), "id-starter.tags.order.prefix=B")
                .run(inner -> {
                    assertThat(persist(inner, "first")).isEqualTo("1000 B1");
                    assertThat(persist(outer, "first")).isEqualTo("1000 NO1");
                }));
    }

    @Test
    void factoryMayItselfBeTheDatabaseInitializer() {
        withFactory(runner, "first", Invoice.class)
                .withPropertyValues("spring.jpa.defer-datasource-initialization=true")
                .withBean(Checkout.class)
                .run(context -> assertThat(persist(context, "first")).isEqualTo("1000 NO1"));
    }

    @Test
    void factoryBootedOutsideTheContextIsRefused() {
        runner.withBean("first", EntityManagerFactory.class, () -> {
                    LocalContainerEntityManagerFactoryBean factory = factory(Invoice.class);
                    factory.afterPropertiesSet();
                    return factory.getObject();
                })
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll("Invoice.", "LocalContainerEntityManagerFactoryBean"));
    }

    @Test
    void annotationIsRefusedWhileTheStarterIsDisabled() {
        withFactory(runner, "first", Invoice.class)
                .withPropertyValues("id-starter.enabled=false")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll("Invoice.", "id-starter.enabled"));
    }

    @Test
    void hibernateIsHookedOnlyWhereAnEntityHasTheAnnotation() {
        for (Class<?> entity : List.of(Plain.class, Invoice.class)) {
            runner.withBean(PersistenceManagedTypes.class, () -> PersistenceManagedTypes.of(entity.getName()))
                    .run(context -> {
                        SessionFactoryImplementor factory =
                                context.getBean(EntityManagerFactory.class).unwrap(SessionFactoryImplementor.class);
                        List<Object> hooks = new ArrayList<>();
                        hooks.add(factory.getQueryEngine().getSqmTranslatorFactory());
                        for (EventType<?> event : EventType.values()) {
                            factory.getEventEngine()
                                    .getListenerRegistry()
                                    .getEventListenerGroup(event)
                                    .fireEventOnEachListener(hooks, (listener, all) -> all.add(listener));
                        }
                        assertThat(hooks.toString().contains("dev.idstarter")).isEqualTo(entity == Invoice.class);
                    });
        }
    }

    static Stream<Arguments> refusals() {
        return Stream.of(
                arguments(UnknownKeyTag.class, "UnknownKeyTag.id", "'kye'"),
                arguments(UnknownColumnTag.class, "UnknownColumnTag.orderNo", "'ordre'"),
                arguments(DashedLong.class, "DashedLong.id", "'dashed'"),
                arguments(Decimal.class, "Decimal.amount", "BigDecimal"),
                arguments(UuidKey.class, "UuidKey.id", "UUID"),
                arguments(WithEmbedded.class, "Part.serial", "embeddable"),
                arguments(WithEmbeddedKey.class, "Part.serial", "embeddable"),
                arguments(AnnotatedEmbeddedKey.class, "AnnotatedEmbeddedKey.id", "has the type Pair"),
                arguments(DeferredKey.class, "DeferredKey.id", "Remove deferred"),
                arguments(DeferredForGood.class, "DeferredForGood.orderNo", "updatable"),
                arguments(Audited.class, "Audited.invoiceNo", "@CreatedDate"),
                arguments(WithElements.class, "Part.serial", "embeddable"),
                arguments(NotPersistent.class, "NotPersistent.orderNo", "does not map"),
                arguments(KeyOnTheGetter.class, "KeyOnTheGetter.id", "does not map"));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void unfitAnnotationIsRefusedByNameAndLeavesTheStoreAlone(Class<?> entity, String member, String cause) {
        withFactory(runner.withBean(Checkout.class), "first", entity)
                .run(context -> assertThat(context).getFailure().rootCause().hasMessageContainingAll(member, cause));
        assertThat(new JdbcTemplate(new DriverManagerDataSource(url, "sa", "")).queryForList("show tables"))
                .isEmpty();
    }

    @Entity(name = "Invoice")
    static class Invoice {
        @Id
        @GeneratedSequence("key")
        Long id;

        @GeneratedSequence("order")
        String orderNo;
    }

    @Entity
    static class UnknownKeyTag {
        @Id
        @GeneratedSequence("kye")
        Long id;
    }

    @Entity
    static class UnknownColumnTag {
        @Id
        Long id;

        @GeneratedSequence("ordre")
        String orderNo;
    }

    @Entity
    static class DashedLong {
        @Id
        @GeneratedSequence("dashed")
        Long id;
    }

    @Entity
    static class Decimal {
        @Id
        Long id;

        @GeneratedSequence("key")
        BigDecimal amount;
    }

    @Entity
    static class UuidKey {
        @Id
        @GeneratedSequence("key")
        UUID id;
    }

    @Embeddable
    static class Part implements Serializable {
        @GeneratedSequence("key")
        Long serial;
    }

    @Entity
    static class WithEmbedded {
        @Id
        Long id;

        Part part;
    }

    @Entity
    static class WithEmbeddedKey {
        @EmbeddedId
        Part id;
    }

    @Entity
    static class WithElements {
        @Id
        Long id;

        @ElementCollection
        List<Part> parts;
    }

    @Entity
    static class NotPersistent {
        @Id
        Long id;

        @Transient
        @GeneratedSequence("order")
        String orderNo;
    }

    @Entity
    static class KeyOnTheGetter {
        @Id
        long id;

        @GeneratedSequence("key")
        long getId() {
            return id;
        }
    }

    @Entity(name = "Plain")
    static class Plain {
        @Id
        Long id;
    }

    @Embeddable
    static class Pair implements Serializable {
        Long major;
        Long minor;
    }

    @Entity
    static class AnnotatedEmbeddedKey {
        @EmbeddedId
        @GeneratedSequence("key")
        Pair id;
    }

    @Entity
    static class DeferredKey {
        @Id
        @GeneratedSequence(value = "key", deferred = true)
        Long id;
    }

    @Entity
    static class DeferredForGood {
        @Id
        Long id;

        @Column(updatable = false)
        @GeneratedSequence(value = "order", deferred = true)
        String orderNo;
    }

    @Entity
    static class Audited {
        @Id
        Long id;

        @GeneratedSequence(
                value = "invoice",
                scope = {"tenant", "branch"},
                date = "created")
        String invoiceNo;

        String tenant;
        String branch;

        @CreatedDate
        Instant created;
    }
}
