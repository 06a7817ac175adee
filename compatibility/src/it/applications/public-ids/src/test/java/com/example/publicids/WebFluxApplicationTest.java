package com.example.publicids;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.context.ApplicationContext;
import org.springframework.web.reactive.DispatcherHandler;

/** With the two switches that could leave a controller without its conversions. */
@SpringBootTest(
        webEnvironment = WebEnvironment.RANDOM_PORT,
        properties = {
            "spring.main.web-application-type=reactive",
            "spring.main.lazy-initialization=true",
            "id-starter.enabled=false"
        })
class WebFluxApplicationTest extends WebContract {

    @Test
    void webFluxServesTheRequests(@Autowired ApplicationContext context) {
        assertThat(context.getBeanNamesForType(DispatcherHandler.class)).hasSize(1);
    }
}
