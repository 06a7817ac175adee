package com.example.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idstarter.IdGenerator;
import dev.idstarter.entity.GeneratedSequence;
import dev.idstarter.testservers.Loopback;
import dev.idstarter.testservers.RedisServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.annotation.Id;
import org.springframework.data.redis.core.RedisHash;
import org.springframework.data.redis.repository.configuration.EnableRedisRepositories;
import org.springframework.data.repository.CrudRepository;
import org.springframework.util.ClassUtils;

class RedisOnlyTest {

    @EnableAutoConfiguration
    static class Application {}

    private static ConfigurableApplicationContext run(String tag, Class<?>... sources) {
        return new SpringApplication(sources)
                .run(
                        "--spring.data.redis.host=" + Loopback.HOST,
                        "--spring.data.redis.port=" + RedisServer.shared().port(),
                        "--id-starter.tags." + tag + ".store=redis");
    }

    private static long firstIdOfARun() {
        try (ConfigurableApplicationContext context = run("order", Application.class)) {
            return context.getBean("orderIdGenerator", IdGenerator.class).nextLong();
        }
    }

    @Test
    void issuesIdsAndGoesOnAboveThemAfterARestart() {
        assertThat(firstIdOfARun()).isEqualTo(1);
        assertThat(firstIdOfARun()).isGreaterThan(5000);
    }

    @RedisHash
    record Cart(@Id String id, @GeneratedSequence("cart") String cartNo) {}

    interface Carts extends CrudRepository<Cart, String> {}

    @EnableRedisRepositories(considerNestedRepositories = true)
    static class Repositories {}

    @Test
    void annotatedFieldOfARedisRepositoryIsRefused() {
        assertThatThrownBy(() -> run("cart", Application.class, Repositories.class))
                .hasMessageContainingAll("Cart.cartNo", "would save unset");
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
