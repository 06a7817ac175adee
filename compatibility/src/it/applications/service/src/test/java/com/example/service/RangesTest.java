package com.example.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idstarter.IdGenerator;
import dev.idstarter.autoconfigure.IdStarterAutoConfiguration;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** The range route on Spring MVC, behind the manual's security rules. */
@SpringBootTest(
        classes = {Service.class, RangesRecipe.class},
        webEnvironment = SpringBootTest.WebEnvironment.RANDOM_PORT,
        properties = {
            "id-starter.web.enabled=false",
            "id-starter.web.ranges=true",
            "id-starter.web.tags=包裹 a&b",
            "id-starter.tags[包裹\\ a&b].prefix=包",
            "id-starter.tags[包裹\\ a&b].max-buffer=0",
            "id-starter.tags.unlisted.step=10",
            "spring.security.user.roles=IDS"
        })
class RangesTest {

    private static final String TAG = "包裹 a&b";

    @Value("${local.server.port}")
    int port;

    private ApplicationContextRunner client(String tag, String password) {
        String credentials =
                Base64.getEncoder().encodeToString(("caller:" + password).getBytes(StandardCharsets.UTF_8));
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(IdStarterAutoConfiguration.class))
                .withPropertyValues(
                        "id-starter.remote.urls=http://127.0.0.1:" + port,
                        "id-starter.remote.headers.Authorization=Basic " + credentials,
                        "id-starter.tags[" + tag + "].store=remote");
    }

    @Test
    void aClientWithCredentialsLeases() {
        client(TAG, "secret")
                .run(context -> assertThat(context.getBean(IdGenerator.class).nextStrings(2))
                        .containsExactly("包1", "包2"));
    }

    @Test
    void oneWithoutIsToldWhy() {
        client(TAG, "wrong")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll("answered 401", "id-starter.remote.headers"));
    }

    @Test
    void aTagOutsideWebTagsIsNotLeased() {
        client("unlisted", "secret")
                .run(context -> assertThat(context)
                        .getFailure()
                        .rootCause()
                        .hasMessageContainingAll("answered 404", "does not lease the tag"));
    }
}
