package com.example.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdGenerators;
import dev.idstarter.entity.GeneratedSequence;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.annotation.Id;
import org.springframework.data.jdbc.core.JdbcAggregateTemplate;
import org.springframework.data.jdbc.repository.config.EnableJdbcRepositories;
import org.springframework.data.relational.core.mapping.Column;
import org.springframework.data.relational.core.mapping.Embedded;
import org.springframework.data.relational.core.mapping.Table;
import org.springframework.data.repository.CrudRepository;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** Tables that had rows before their entities were annotated. */
class DataCheckTest {

    @EnableAutoConfiguration
    @EnableJdbcRepositories(considerNestedRepositories = true)
    static class Application {}

    interface Purchases extends CrudRepository<Purchase, Long> {}

    record Parcel(@GeneratedSequence("parcel") String code) {}

    record Item(@Id @GeneratedSequence("key") Long id) {}

    @Table("ORDER")
    record Purchase(
            @Id @GeneratedSequence("key") Long id,
            @Column("KEY") @GeneratedSequence("order") String orderNo,
            @Embedded.Nullable(prefix = "PARCEL_") Parcel parcel,
            Set<Item> items) {}

    /** Without @Table or a repository, Spring Data maps it at its first save. */
    record Bill(
            @Id @GeneratedSequence("late") Long id,
            String tenant,

            @GeneratedSequence(value = "bill", scope = "tenant")
            String no) {}

    @Test
    void everyTagGoesOnAboveItsRowsHoweverTheyAreMapped() {
        String url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1";
        new JdbcTemplate(new DriverManagerDataSource(url, "sa", "")).execute("""
                CREATE TABLE "ORDER" (id bigint PRIMARY KEY, "KEY" varchar(20) UNIQUE, parcel_code varchar(20));
                INSERT INTO "ORDER" VALUES (1, 'NO9', 'P22'), (2, 'NO41', NULL);
                CREATE TABLE item (id bigint PRIMARY KEY, "ORDER" bigint);
                INSERT INTO item VALUES (5000, 1);
                CREATE TABLE bill (id bigint PRIMARY KEY, tenant varchar(9), no varchar(20), UNIQUE (tenant, no));
                INSERT INTO bill VALUES (1, 'acme', 'B0041'), (2, 'other', 'B0070');
                """);

        new ApplicationContextRunner()
                .withUserConfiguration(Application.class)
                .withPropertyValues(
                        "spring.datasource.url=" + url,
                        "spring.flyway.enabled=false",
                        "spring.liquibase.enabled=false",
                        "spring.sql.init.mode=never",
                        "id-starter.tags.key=",
                        "id-starter.tags.late=",
                        "id-starter.tags.order.prefix=NO",
                        "id-starter.tags.parcel.prefix=P",
                        "id-starter.tags.bill.strategy=series",
                        "id-starter.tags.bill.scope=tenant",
                        "id-starter.tags.bill.format=B{number:4}")
                .run(context -> {
                    JdbcAggregateTemplate template = context.getBean(JdbcAggregateTemplate.class);
                    assertThat(context.getBean(IdGenerators.class).get("key").nextLong())
                            .isEqualTo(5001);

                    assertThat(template.save(new Purchase(null, null, new Parcel(null), Set.of())))
                            .isEqualTo(new Purchase(5002L, "NO42", new Parcel("P23"), Set.of()));
                    Bill bill = template.save(new Bill(null, "acme", null));
                    assertThat(bill.id()).isGreaterThan(2);
                    assertThat(bill.no()).isEqualTo("B0042");
                });
    }
}
