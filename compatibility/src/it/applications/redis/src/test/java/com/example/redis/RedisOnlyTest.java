package com.example.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdGenerator;
import dev.idstarter.testservers.Loopback;
import dev.idstarter.testservers.RedisServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.ClassUtils;

class RedisOnlyTest {

    @EnableAutoConfiguration
    static class Application {}

    private static long firstIdOfARun() {
        try (ConfigurableApplicationContext context = SpringApplication.run(
                Application.class,
                "--spring.data.redis.host=" + Loopback.HOST,
                "--spring.data.redis.port=" + RedisServer.shared().port(),
                "--id-starter.tags.order.store=redis")) {
            return context.getBean("orderIdGenerator", IdGenerator.class).nextLong();
        }
    }

    @Test
    void issuesIdsAndGoesOnAboveThemAfterARestart() {
        assertThat(firstIdOfARun()).isEqualTo(1);
        assertThat(firstIdOfARun()).isGreaterThan(5000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "org.springframework.jdbc.core.JdbcTemplate",
                "com.zaxxer.hikari.HikariDataSource",
                "org.hibernate.Session"
            })
    void applicationRunsWithout(String library) {
        assertThat(ClassUtils.isPresent(library, null)).isFalse();
    }
}
