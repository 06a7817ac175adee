package dev.idstarter.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.idstarter.IdGenerator;
import dev.idstarter.IdGenerators;
import dev.idstarter.SegmentSource;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** Entities that are saved during shutdown are tested in the compatibility module. */
class ShutdownOrderTest {

    private final List<String> events = new CopyOnWriteArrayList<>();

    /** The taker is the first bean, which Spring by itself would destroy last. */
    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withConfiguration(
                    AutoConfigurations.of(IdStarterAutoConfiguration.class, GeneratedSequenceAutoConfiguration.class))
            .withBean("taker", Taker.class, () -> new Taker(events), definition -> definition.setLazyInit(false));

    /** A sharded-step tag holds nothing in memory, so each of its IDs needs the pool. */
    private final ApplicationContextRunner onSql = runner.withBean(HikariDataSource.class, () -> {
                HikariDataSource pool = new HikariDataSource();
                pool.setJdbcUrl("jdbc:h2:mem:" + UUID.randomUUID());
                return pool;
            })
            .withPropertyValues("id-starter.tags.order.strategy=sharded-step", "id-starter.tags.order.prefix=NO");

    static class Taker implements DisposableBean {
        private final List<String> events;

        @Autowired
        ObjectProvider<IdGenerators> generators;

        Taker(List<String> events) {
            this.events = events;
        }

        @Override
        public void destroy() {
            events.add(generators.getObject().get("order").nextString());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void beanThatLooksTheGeneratorsUpTakesItsFirstIdWhileItIsDestroyed(boolean lazy) {
        onSql.withInitializer(context -> {
                    if (lazy) {
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor());
                    }
                })
                .run(context -> assertThat(context).hasNotFailed());

        assertThat(events).singleElement().asString().matches("NO[0-9]{16}");
    }

    @Test
    void tagsAndPoolAreClosedInTheEnd() {
        onSql.run(context -> {
            IdGenerator order = context.getBean(IdGenerator.class);
            HikariDataSource pool = context.getBean(HikariDataSource.class);
            context.close();

            assertThat(events).hasSize(1);
            assertThatThrownBy(order::nextString).hasMessageContaining("closed");
            assertThat(pool.isClosed()).isTrue();
        });
    }

    @Test
    void whatAStoreNeedsGoesLastAndTheOtherBeansKeepTheirOrder() {
        AtomicLong counter = new AtomicLong();
        runner.withPropertyValues("id-starter.tags.order.store=custom")
                .withBean("second", DisposableBean.class, () -> () -> events.add("second"))
                .withBean("third", DisposableBean.class, () -> () -> events.add("third"))
                .withBean("tunnel", DisposableBean.class, () -> () -> events.add("tunnel"))
                .withBean(
                        SegmentSource.class,
                        () -> (name, n) -> counter.addAndGet(n),
                        definition -> definition.setDependsOn("tunnel"))
                .run(context -> assertThat(context).hasNotFailed());

        assertThat(events).containsExactly("third", "second", "1", "tunnel");
    }

    @Test
    void poolThatIsDestroyedInARunningContextTakesNoOtherBeanAlong() {
        onSql.withBean(
                        "spare",
                        HikariDataSource.class,
                        HikariDataSource::new,
                        spare -> spare.setAutowireCandidate(false))
                .run(context -> {
                    AnnotationConfigApplicationContext child = new AnnotationConfigApplicationContext();
                    child.setParent(context);
                    child.refresh();
                    child.close();

                    context.getSourceApplicationContext(AnnotationConfigApplicationContext.class)
                            .removeBeanDefinition("spare");

                    assertThat(events).isEmpty();
                });
    }
}
