package com.example.rows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdGenerators;
import dev.idstarter.entity.GeneratedSequence;
import dev.idstarter.testservers.Database;
import dev.idstarter.testservers.SqlServer;
import jakarta.persistence.Column;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.Table;
import java.io.Serializable;
import java.util.stream.Stream;
import org.hibernate.annotations.SoftDelete;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Tables that had rows before their entities were annotated. */
class DataCheckTest {

    @EnableAutoConfiguration
    static class Application {}

    @MappedSuperclass
    abstract static class Keyed {
        @Id
        @GeneratedSequence("shared")
        Long id;
    }

    @Entity
    @Table(name = "`order`")
    @SoftDelete
    static class Purchase extends Keyed {
        @GeneratedSequence("renamed")
        @Column(name = "`key`", unique = true)
        String orderNo;
    }

    @Entity
    @Table(name = "shop")
    static class Shop extends Keyed {}

    @Entity
    @Table(name = "payment")
    @Inheritance(strategy = InheritanceType.JOINED)
    static class Payment {
        @Id
        @GeneratedSequence("joined")
        Long id;
    }

    @Entity
    @Table(name = "refund")
    static class Refund extends Payment {
        @GeneratedSequence("subclass")
        String refundNo;
    }

    @Entity
    @Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
    abstract static class Vehicle {
        @Id
        @GeneratedSequence("union")
        Long id;
    }

    @Entity
    @Table(name = "van")
    static class Van extends Vehicle {}

    @Entity
    @Table(name = "bike")
    static class Bike extends Vehicle {}

    record LineKey(String region, Long line) implements Serializable {}

    @Entity
    @Table(name = "line")
    @IdClass(LineKey.class)
    static class Line {
        @Id
        String region;

        @Id
        @GeneratedSequence("part")
        Long line;
    }

    @Embeddable
    static class Place {
        String branch;
    }

    @Entity
    @Table(name = "bill")
    static class Bill extends Keyed {
        @ManyToOne
        @JoinColumn(name = "seller")
        Shop shop;

        @Embedded
        Place place;

        @GeneratedSequence(
                value = "bill",
                scope = {"shop.id", "place.branch"})
        @Column(name = "no")
        String billNo;
    }

    @Test
    void everyTagGoesOnAboveItsRowsHoweverTheyAreMapped() {
        Database database = SqlServer.shared(SqlServer.Kind.MYSQL).newDatabase();
        database.execute(
                "CREATE TABLE `order` (id bigint PRIMARY KEY, `key` varchar(20) UNIQUE, deleted bit)",
                "INSERT INTO `order` VALUES (1, 'NO9', false), (2, 'NO41', true)",
                "CREATE TABLE shop (id bigint PRIMARY KEY)",
                "INSERT INTO shop VALUES (7), (5000)",
                "CREATE TABLE payment (id bigint PRIMARY KEY)",
                "INSERT INTO payment VALUES (12)",
                "CREATE TABLE refund (id bigint PRIMARY KEY, refund_no varchar(20))",
                "INSERT INTO refund VALUES (12, 'R0022')",
                "CREATE TABLE van (id bigint PRIMARY KEY)",
                "INSERT INTO van VALUES (3)",
                "CREATE TABLE bike (id bigint PRIMARY KEY)",
                "INSERT INTO bike VALUES (32)",
                "CREATE TABLE line (region varchar(9), line bigint, PRIMARY KEY (region, line))",
                "INSERT INTO line VALUES ('north', 52)",
                "CREATE TABLE bill (id bigint PRIMARY KEY, seller bigint, branch varchar(9), no varchar(20), UNIQUE (seller, branch, no))");

        new ApplicationContextRunner()
                .withUserConfiguration(Application.class)
                .withPropertyValues(
                        "spring.datasource.url=" + database.url(),
                        "spring.datasource.username=" + database.user(),
                        "spring.datasource.password=" + database.password(),
                        "spring.flyway.enabled=false",
                        "id-starter.jdbc.initialize-schema=always",
                        "id-starter.tags.shared=",
                        "id-starter.tags.joined=",
                        "id-starter.tags.union=",
                        "id-starter.tags.part=",
                        "id-starter.tags.renamed.prefix=NO",
                        "id-starter.tags.subclass.format=R{number:4}",
                        "id-starter.tags.bill.strategy=series",
                        "id-starter.tags.bill.scope=shop,branch",
                        "id-starter.tags.bill.format=B{number:4}")
                .run(context -> {
                    IdGenerators ids = context.getBean(IdGenerators.class);
                    database.execute("INSERT INTO bill VALUES (1, 7, 'MUM', 'B0041'), (2, 5000, 'MUM', 'B0070')");

                    assertThat(Stream.of("shared", "renamed", "joined", "subclass", "union", "part")
                                    .map(tag -> ids.get(tag).nextString()))
                            .containsExactly("5001", "NO42", "13", "R0023", "33", "53");
                    assertThat(ids.series("bill").in("7", "MUM").nextString()).isEqualTo("B0042");
                    assertThat(ids.series("bill").in("7", "DEL").nextString()).isEqualTo("B0001");
                });
    }
}
