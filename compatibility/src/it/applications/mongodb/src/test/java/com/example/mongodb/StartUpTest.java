package com.example.mongodb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdGenerators;
import dev.idstarter.IdSeries;
import dev.idstarter.autoconfigure.GeneratedSequenceAutoConfiguration;
import dev.idstarter.autoconfigure.IdStarterAutoConfiguration;
import dev.idstarter.entity.GeneratedSequence;
import dev.idstarter.test.InMemoryIds;
import dev.idstarter.testservers.MongoServer;
import jakarta.persistence.Entity;
import java.time.Clock;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan.Filter;
import org.springframework.context.annotation.FilterType;
import org.springframework.context.annotation.Lazy;
import org.springframework.data.annotation.Id;
import org.springframework.data.map.repository.config.EnableMapRepositories;
import org.springframework.data.mongodb.MongoDatabaseFactory;
import org.springframework.data.mongodb.core.MongoTemplate;
import org.springframework.data.mongodb.core.SimpleMongoClientDatabaseFactory;
import org.springframework.data.mongodb.core.mapping.MongoMappingContext;
import org.springframework.data.mongodb.core.mapping.event.BeforeConvertCallback;
import org.springframework.data.mongodb.repository.MongoRepository;
import org.springframework.data.mongodb.repository.config.EnableMongoRepositories;
import org.springframework.data.repository.CrudRepository;
import org.springframework.util.ClassUtils;

class StartUpTest {

    record Order(@Id String id, @GeneratedSequence("order") Long orderNo) {}

    interface Orders extends MongoRepository<Order, String> {}

    interface CachedOrders extends CrudRepository<Order, String> {}

    record Cart(@Id String id, @GeneratedSequence("order") String cartNo) {}

    interface Carts extends CrudRepository<Cart, String> {}

    @Entity
    static class Product {
        @Id
        String id;

        @GeneratedSequence("order")
        String productNo;
    }

    interface IndexedProducts extends CrudRepository<Product, String> {}

    record Note(@Id String id, @GeneratedSequence("note") String noteNo) {}

    @EnableMongoRepositories(
            considerNestedRepositories = true,
            includeFilters = @Filter(type = FilterType.ASSIGNABLE_TYPE, classes = Orders.class))
    static class InMongo {}

    @EnableMapRepositories(
            considerNestedRepositories = true,
            includeFilters =
                    @Filter(
                            type = FilterType.ASSIGNABLE_TYPE,
                            classes = {Quotes.class, CachedOrders.class, IndexedProducts.class}))
    static class InMaps {}

    @EnableMapRepositories(
            considerNestedRepositories = true,
            includeFilters = @Filter(type = FilterType.ASSIGNABLE_TYPE, classes = Carts.class))
    static class CartsInMaps {}

    record Quote(
            @Id String id,

            @GeneratedSequence(value = "order", deferred = true)
            String quoteNo) {}

    interface Quotes extends CrudRepository<Quote, String> {}

    static class Numbering implements BeforeConvertCallback<Object> {
        @Autowired
        MongoTemplate template;

        @Override
        public Object onBeforeConvert(Object entity, String collection) {
            return entity;
        }
    }

    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(
                    AutoConfigurations.of(IdStarterAutoConfiguration.class, GeneratedSequenceAutoConfiguration.class))
            .withBean(
                    SimpleMongoClientDatabaseFactory.class,
                    () -> new SimpleMongoClientDatabaseFactory(
                            MongoServer.shared().uri("startup")))
            .withUserConfiguration(Template.class, BlockingRecipe.class, InMongo.class);

    static class Template {
        @Bean
        MongoTemplate mongoTemplate(MongoDatabaseFactory mongo) {
            return new MongoTemplate(mongo);
        }
    }

    private static MongoMappingContext mappingOf(Class<?> type) {
        MongoMappingContext mapping = new MongoMappingContext();
        mapping.setInitialEntitySet(Set.of(type));
        return mapping;
    }

    private void assertRefused(ApplicationContextRunner runner, String... words) {
        runner.run(context -> assertThat(context).getFailure().hasMessageContainingAll(words));
    }

    @Test
    void anUnknownTagIsRefused() {
        assertRefused(
                application.withPropertyValues("id-starter.tags.other.store=custom"),
                "Order.orderNo",
                "'order'",
                "not configured");
    }

    @Test
    void aTypeThatTheIdsDoNotFitIsRefused() {
        assertRefused(
                application.withPropertyValues(
                        "id-starter.tags.order.store=custom", "id-starter.tags.order.format={number}-X"),
                "Order.orderNo",
                "don't fit");
    }

    @Test
    void aGaplessTagIsRefused() {
        assertRefused(
                application.withPropertyValues(
                        "id-starter.tags.order.strategy=series", "id-starter.tags.order.gapless=true"),
                "Order.orderNo",
                "gapless tag 'order'",
                "Spring Data MongoDB");
    }

    @Test
    void aGaplessTagInAClassThatStartUpCouldNotSeeIsRefusedAtItsFirstWrite() {
        application
                .withPropertyValues(
                        "id-starter.tags.order.store=custom",
                        "id-starter.tags.note.strategy=series",
                        "id-starter.tags.note.gapless=true")
                .withBean("noteIdGenerator", IdSeries.class, () -> InMemoryIds.of("{number}", Clock.systemUTC()))
                .run(context -> {
                    for (String key : new String[] {null, "own"}) {
                        assertThatThrownBy(() ->
                                        context.getBean(MongoTemplate.class).insert(new Note(key, null)))
                                .hasMessageContainingAll("Note.noteNo", "gapless", "Spring Data MongoDB");
                    }
                });
    }

    @Test
    void aDocumentWithoutARepositoryIsCheckedToo() {
        assertRefused(
                application
                        .withPropertyValues("id-starter.tags.order.store=custom")
                        .withBean(MongoMappingContext.class, () -> mappingOf(Note.class)),
                "Note.noteNo",
                "'note'");
    }

    @Test
    void aModuleThatIsNotServedIsRefused() {
        assertRefused(
                application
                        .withPropertyValues("id-starter.tags.order.store=custom")
                        .withUserConfiguration(CartsInMaps.class),
                "Cart.cartNo",
                "would save unset",
                "deferred = true");
    }

    @Test
    void aModuleThatIsNotServedMaySaveADraftOrAClassThatMongoOrJpaFills() {
        application
                .withPropertyValues("id-starter.tags.order.store=custom")
                .withUserConfiguration(InMaps.class)
                .run(context -> {
                    assertThat(context).hasSingleBean(CachedOrders.class).hasSingleBean(IndexedProducts.class);
                    Quote quote = context.getBean(IdGenerators.class).assign(new Quote("own", null));
                    assertThat(context.getBean(Quotes.class).save(quote).quoteNo())
                            .isNotEmpty();
                });
    }

    @Test
    void theTemplateIsLeftAloneWhereNoClassHasTheAnnotation() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(
                        IdStarterAutoConfiguration.class, GeneratedSequenceAutoConfiguration.class))
                .withInitializer(context -> AutoConfigurationPackages.register(
                        (BeanDefinitionRegistry) context.getBeanFactory(), MongoServer.class.getPackageName()))
                .withBean(
                        SimpleMongoClientDatabaseFactory.class,
                        () -> new SimpleMongoClientDatabaseFactory(
                                MongoServer.shared().uri("startup")))
                .withUserConfiguration(Template.class)
                .run(context ->
                        assertThat(context.getBean(MongoTemplate.class)).isExactlyInstanceOf(MongoTemplate.class));
    }

    @Test
    void aCallbackMayStillInjectTheTemplateWhereCircularReferencesAreAllowed() {
        application
                .withPropertyValues("id-starter.tags.order.store=custom")
                .withAllowCircularReferences(true)
                .withUserConfiguration(LateNumbering.class)
                .run(context -> {
                    MongoTemplate template = context.getBean(Numbering.class).template;
                    assertThat(template).isSameAs(context.getBean(MongoTemplate.class));
                    assertThat(template.insert(new Order("own", null)).orderNo())
                            .isPositive();
                });
    }

    /** Lazy, so that the template is the first of the two to be made. */
    static class LateNumbering {
        @Bean
        @Lazy
        Numbering numbering() {
            return new Numbering();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "org.springframework.jdbc.core.JdbcTemplate",
                "org.springframework.data.relational.core.sql.SqlIdentifier",
                "org.hibernate.Session"
            })
    void applicationRunsWithout(String library) {
        assertThat(ClassUtils.isPresent(library, null)).isFalse();
    }
}
