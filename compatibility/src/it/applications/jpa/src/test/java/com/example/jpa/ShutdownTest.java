package com.example.jpa;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.annotation.PreDestroy;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

class ShutdownTest {

    static class LastSaver {
        @Autowired
        Purchases purchases;

        List<Entities.Purchase> stored;

        @PreDestroy
        void save() {
            purchases.save(new Entities.Purchase());
            stored = purchases.findAll();
        }
    }

    /** With Flyway, which the entity manager factory and the tags both wait for. */
    @Test
    void beanThatInjectsOnlyARepositorySavesWhileItIsDestroyed() {
        LastSaver saver;
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(LastSaver.class, Application.class)
                .run(
                        "--spring.datasource.url=jdbc:h2:mem:" + UUID.randomUUID(),
                        "--spring.flyway.enabled=true",
                        "--spring.jpa.hibernate.ddl-auto=create")) {
            saver = context.getBean(LastSaver.class);
        }
        assertThat(saver.stored).extracting(row -> row.id + " " + row.orderNo).containsExactly("1000 NO1");
    }
}
