package dev.idstarter.autoconfigure;

import dev.idstarter.IdGenerators;
import dev.idstarter.internal.TagCatalog;
import dev.idstarter.internal.entity.EntityIds;
import dev.idstarter.internal.hibernate.EntityManagerFactoryBinder;
import dev.idstarter.internal.mybatis.SessionFactoryBinder;
import dev.idstarter.internal.springdata.AggregateCallbacks;
import javax.sql.DataSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;

/** Binds {@code @GeneratedSequence} to each persistence framework on the classpath, up to the last bean's end. */
@AutoConfiguration(afterName = "dev.idstarter.autoconfigure.IdStarterAutoConfiguration")
@ConditionalOnBean(TagCatalog.class)
@ImportRuntimeHints(IdStarterRuntimeHints.class)
public final class GeneratedSequenceAutoConfiguration {

    @Bean
    EntityIds idStarterEntityIds(
            TagCatalog catalog, ObjectProvider<IdGenerators> generators, ObjectProvider<DataSource> dataSources) {
        return new EntityIds(catalog, generators::getObject, dataSources::getIfUnique);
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
        static EntityManagerFactoryBinder idStarterEntityManagerFactoryBinder(ObjectProvider<EntityIds> ids) {
            return new EntityManagerFactoryBinder(ids::getObject);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.mybatis.spring.mapper.MapperFactoryBean")
    static class MybatisConfiguration {

        @Bean
        static SessionFactoryBinder idStarterSessionFactoryBinder(ObjectProvider<EntityIds> ids) {
            return new SessionFactoryBinder(ids::getObject);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.data.jdbc.core.JdbcAggregateTemplate")
    static class SpringDataJdbcConfiguration {

        @Bean
        AggregateCallbacks idStarterAggregateCallbacks(EntityIds ids) {
            return new AggregateCallbacks(ids);
        }
    }
}
