package dev.idstarter.autoconfigure;

import dev.idstarter.IdGenerators;
import dev.idstarter.internal.TagCatalog;
import dev.idstarter.internal.columns.EntityColumns;
import dev.idstarter.internal.entity.AnnotationScan;
import dev.idstarter.internal.entity.EntityAssigner;
import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.entity.MappedClasses;
import dev.idstarter.internal.hibernate.EntityManagerFactoryPostProcessor;
import dev.idstarter.internal.hibernate.JpaEntities;
import dev.idstarter.internal.mybatis.SqlSessionFactoryPostProcessor;
import dev.idstarter.internal.springdata.AggregateCallbacks;
import dev.idstarter.internal.springdata.DataJdbcColumns;
import dev.idstarter.internal.springdata.MappedClassCheck;
import dev.idstarter.internal.springdata.MongoCallback;
import dev.idstarter.internal.springdata.R2dbcCallback;
import dev.idstarter.internal.springdata.ReactiveMongoCallback;
import dev.idstarter.internal.springdata.RevokedRecords;
import dev.idstarter.internal.springdata.TemplatePostProcessor;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.util.ClassUtils;

/** Binds {@code @GeneratedSequence} to each persistence framework on the classpath, up to the last bean's end. */
@AutoConfiguration(afterName = "dev.idstarter.autoconfigure.IdStarterAutoConfiguration")
@ConditionalOnBean(TagCatalog.class)
@ImportRuntimeHints(IdStarterRuntimeHints.class)
public final class GeneratedSequenceAutoConfiguration {

    private static final String DATA_JDBC = "org.springframework.data.jdbc.core.JdbcAggregateTemplate";

    @Bean
    EntityIds idStarterEntityIds(
            TagCatalog catalog,
            ObjectProvider<IdGenerators> generators,
            ObjectProvider<DataSource> dataSources,
            EntityColumns columns,
            ListableBeanFactory beans) {
        if (ClassUtils.isPresent(DATA_JDBC, getClass().getClassLoader())) {
            // Not a bean of its own, which might be created only after the first row is saved.
            columns.add(new DataJdbcColumns(beans));
        }
        return new EntityIds(catalog, generators::getObject, dataSources::getIfUnique, columns);
    }

    @Bean
    MappedClasses idStarterMappedClasses(ConfigurableApplicationContext context) {
        BeanFactory beans = context.getBeanFactory();
        return new MappedClasses(() -> AnnotationScan.mayBeUsedOutsideJpa(
                AutoConfigurationPackages.has(beans) ? AutoConfigurationPackages.get(beans) : List.of(), context));
    }

    @Bean
    @ConditionalOnMissingBean(search = SearchStrategy.CURRENT)
    EntityAssigner idStarterEntityAssigner(EntityIds ids, MappedClasses mapped) {
        return new EntityAssigner(ids, mapped, entity -> null);
    }

    @Bean(ShutdownOrder.NAME)
    ShutdownOrder idStarterShutdownOrder(ConfigurableApplicationContext context) {
        return new ShutdownOrder(context);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = {"org.hibernate.SessionFactory", "org.springframework.orm.jpa.AbstractEntityManagerFactoryBean"})
    static class HibernateConfiguration {

        @Bean
        static EntityManagerFactoryPostProcessor idStarterEntityManagerFactoryBinder(
                ObjectProvider<EntityIds> ids, ConfigurableListableBeanFactory beans) {
            return new EntityManagerFactoryPostProcessor(ids::getObject, beans);
        }

        @Bean
        EntityAssigner idStarterJpaEntityAssigner(EntityIds ids, MappedClasses mapped) {
            return new EntityAssigner(ids, mapped, JpaEntities::find);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.mybatis.spring.mapper.MapperFactoryBean")
    static class MybatisConfiguration {

        @Bean
        static SqlSessionFactoryPostProcessor idStarterSessionFactoryBinder(
                ObjectProvider<EntityIds> ids, ObjectProvider<MappedClasses> mapped) {
            return new SqlSessionFactoryPostProcessor(ids::getObject, mapped::getObject);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = DATA_JDBC)
    static class SpringDataJdbcConfiguration {

        @Bean
        RevokedRecords idStarterRevokedRecords(EntityIds ids) {
            return new RevokedRecords(ids);
        }

        @Bean
        AggregateCallbacks idStarterAggregateCallbacks(EntityIds ids, RevokedRecords revoked) {
            return new AggregateCallbacks(ids, revoked);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.data.r2dbc.core.R2dbcEntityTemplate")
    static class SpringDataR2dbcConfiguration {

        @Bean
        R2dbcCallback idStarterR2dbcCallback(EntityIds ids) {
            return new R2dbcCallback(ids);
        }

        @Bean
        static TemplatePostProcessor idStarterR2dbcTemplateBinder(
                ObjectProvider<EntityIds> ids, ObjectProvider<MappedClasses> mapped) {
            return R2dbcCallback.templatePostProcessor(ids::getObject, mapped::getObject);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = {"org.springframework.data.mongodb.core.MongoTemplate", "com.mongodb.client.MongoClient"})
    static class SpringDataMongoConfiguration {

        @Bean
        MongoCallback idStarterMongoCallback(EntityIds ids) {
            return new MongoCallback(ids);
        }

        @Bean
        static TemplatePostProcessor idStarterMongoTemplateBinder(
                ObjectProvider<EntityIds> ids, ObjectProvider<MappedClasses> mapped) {
            return MongoCallback.templatePostProcessor(ids::getObject, mapped::getObject);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = {
                "org.springframework.data.mongodb.core.ReactiveMongoTemplate",
                "com.mongodb.reactivestreams.client.MongoClient",
                "reactor.core.publisher.Mono"
            })
    static class SpringDataReactiveMongoConfiguration {

        @Bean
        ReactiveMongoCallback idStarterReactiveMongoCallback(EntityIds ids) {
            return new ReactiveMongoCallback(ids);
        }

        @Bean
        static TemplatePostProcessor idStarterReactiveMongoTemplateBinder(
                ObjectProvider<EntityIds> ids, ObjectProvider<MappedClasses> mapped) {
            return ReactiveMongoCallback.templatePostProcessor(ids::getObject, mapped::getObject);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.data.repository.Repository")
    static class SpringDataConfiguration {

        @Bean
        MappedClassCheck idStarterMappedClassCheck(EntityIds ids, MappedClasses mapped, ListableBeanFactory beans) {
            return new MappedClassCheck(ids, mapped, beans);
        }
    }
}
