package com.example.mybatis;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.mybatis.Purchases.Purchase;
import com.example.mybatis.Purchases.Receipt;
import dev.idstarter.entity.GeneratedSequence;
import jakarta.annotation.PreDestroy;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.junit.jupiter.api.Test;
import org.mybatis.spring.annotation.MapperScan;
import org.mybatis.spring.transaction.SpringManagedTransactionFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.ConfigDataApplicationContextInitializer;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class StartUpTest {

    private final String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
    private final ApplicationContextRunner runner = new ApplicationContextRunner()
            .withInitializer(new ConfigDataApplicationContextInitializer())
            .withPropertyValues("spring.datasource.url=" + url)
            .withUserConfiguration(Application.class);

    static class ByHand {
        @Bean
        SqlSessionFactory sessions(DataSource dataSource) {
            return new SqlSessionFactoryBuilder()
                    .build(new Configuration(
                            new Environment("own", new SpringManagedTransactionFactory(), dataSource)));
        }
    }

    @Test
    void sessionFactoryBuiltByHandFillsRows() {
        runner.withUserConfiguration(ByHand.class).run(context -> {
            assertThat(context.getBeanNamesForType(SqlSessionFactory.class)).containsExactly("sessions");
            Purchases purchases = context.getBean(Purchases.class);
            purchases.insert(new Purchase());
            assertThat(purchases.all()).containsExactly(new Receipt(1000L, "NO1"));
        });
    }

    static class LastSaver {
        @Autowired
        Purchases purchases;

        @PreDestroy
        void save() {
            purchases.insert(new Purchase());
        }
    }

    @Test
    void beanThatInjectsOnlyAMapperInsertsWhileItIsDestroyed() {
        new SpringApplicationBuilder(LastSaver.class, Application.class)
                .run("--spring.datasource.url=" + url)
                .close();
        assertThat(new JdbcTemplate(new DriverManagerDataSource(url, "sa", ""))
                        .queryForList("select order_no from purchase", String.class))
                .containsExactly("NO1");
    }

    record Misspelt(@GeneratedSequence("kye") Long id) {}

    interface BadMapper {}

    interface Misspellings extends BadMapper {
        @Insert("insert into purchase (id) values (#{list[0].id})")
        void insert(List<Misspelt> rows);
    }

    @MapperScan(basePackageClasses = StartUpTest.class, markerInterface = BadMapper.class)
    static class WithBadMapper {}

    @Test
    void unknownTagInAMappersParameterIsRefusedAndLeavesTheStoreAlone() {
        runner.withUserConfiguration(WithBadMapper.class)
                .run(context -> assertThat(context).getFailure().hasMessageContainingAll("Misspelt.id", "'kye'"));
        assertThat(new JdbcTemplate(new DriverManagerDataSource(url, "sa", "")).queryForList("show tables"))
                .isEmpty();
    }
}
