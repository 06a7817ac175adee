package dev.idstarter.autoconfigure;

import dev.idstarter.IdDataSource;
import dev.idstarter.IdGenerators;
import dev.idstarter.internal.columns.EntityColumns;
import dev.idstarter.internal.config.ConfiguredCatalog;
import dev.idstarter.internal.config.Settings;
import dev.idstarter.internal.config.SettingsReader;
import dev.idstarter.internal.engine.tag.OpenTags;
import dev.idstarter.internal.jdbc.connection.CommitWatch;
import dev.idstarter.internal.strategy.series.SeriesStrategy;
import javax.sql.DataSource;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.sql.init.dependency.DatabaseInitializationDependencyConfigurer;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** Gives an application one {@code IdGenerator} per configured tag, and {@code IdGenerators}. */
@AutoConfiguration
@ConditionalOnProperty(name = "id-starter.enabled", matchIfMissing = true)
@Import(TagBeanRegistrar.class)
public final class IdStarterAutoConfiguration {

    static final String ISSUERS = "idStarterIssuers";
    static final String SQL_ACCESS = "idStarterSqlAccess";
    static final String REDIS_ACCESS = "idStarterRedisAccess";

    @Bean
    Settings idStarterSettings(ConfigurableEnvironment environment) {
        return SettingsReader.read(environment);
    }

    @Bean
    ConfiguredCatalog idStarterTagCatalog(Settings settings) {
        return new ConfiguredCatalog(settings);
    }

    @Bean
    OpenTags idStarterOpenTags() {
        return new OpenTags();
    }

    /** Eager even under lazy initialization: a refused tag must fail start-up, not the first order. */
    @Bean(ISSUERS)
    @Lazy(false)
    Issuers idStarterIssuers(Settings settings, ConfiguredCatalog catalog, OpenTags monitored, BeanFactory beans) {
        return new Issuers(settings, catalog, monitored, beans);
    }

    @Bean
    EntityColumns idStarterEntityColumns(ObjectProvider<Issuers> issuers, ObjectProvider<DataSource> dataSources) {
        return new EntityColumns(() -> issuers.getObject().registry(), dataSources::getIfUnique);
    }

    /** By then the migrations and Hibernate's own DDL have run, and the frameworks know their entities. */
    @Bean
    @Lazy(false)
    SmartInitializingSingleton idStarterDataCheck(EntityColumns columns, Issuers issuers) {
        return () -> {
            columns.check();
            issuers.registry().prefill();
        };
    }

    @Bean
    SnapshotLifecycle idStarterRestarts(Issuers issuers, ApplicationContext context) {
        return new SnapshotLifecycle(issuers, context);
    }

    @Bean
    @ConditionalOnMissingBean
    IdGenerators idGenerators(Settings settings, Issuers issuers, BeanFactory beans) {
        return new BeanIdGenerators(settings.tags().keySet(), issuers, beans);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = {"org.springframework.jdbc.core.JdbcTemplate", "org.springframework.boot.jdbc.DataSourceUnwrapper"})
    @Import(DatabaseInitializationDependencyConfigurer.class)
    static class SqlConfiguration {

        @Bean
        static CommitWatch idStarterCommitWatch(ObjectProvider<Settings> settings) {
            return new CommitWatch(() -> settings.getObject().tags().values().stream()
                    .anyMatch(tag -> tag.strategy() instanceof SeriesStrategy series && series.gapless()));
        }

        @Bean(SQL_ACCESS)
        @Lazy
        @DependsOnDatabaseInitialization
        SqlAccess idStarterSqlAccess(
                ObjectProvider<DataSource> application,
                @IdDataSource ObjectProvider<DataSource> dedicated,
                Settings settings) {
            return new SqlAccess(application, dedicated, settings);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.data.redis.connection.RedisConnectionFactory")
    static class RedisConfiguration {

        @Bean(REDIS_ACCESS)
        @Lazy
        RedisAccess idStarterRedisAccess(ObjectProvider<RedisConnectionFactory> factories, Settings settings) {
            return new RedisAccess(factories, settings);
        }
    }
}
