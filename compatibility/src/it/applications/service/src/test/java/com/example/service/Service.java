package com.example.service;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdGenerationException;
import dev.idstarter.IdGenerator;
import dev.idstarter.SegmentSource;
import dev.idstarter.StoreUnavailableException;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ResponseEntity;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.crypto.password.NoOpPasswordEncoder;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** An application with its own security and its own catch-all error handler. Some of its tags always fail. */
@SpringBootConfiguration
@EnableAutoConfiguration
class Service {

    private static final String SQL = "update leafsegment set max_id = max_id + 1";

    @Bean
    SegmentSource counters() {
        Map<String, Long> counters = new ConcurrentHashMap<>();
        return (counter, n) -> counters.merge(counter, n, Long::sum);
    }

    @Bean
    SecurityFilterChain security(HttpSecurity http) throws Exception {
        // Without Spring Security's own headers, the tests see which ones the starter sets.
        return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                .httpBasic(Customizer.withDefaults())
                .headers(headers -> headers.disable())
                .csrf(csrf -> csrf.disable())
                .build();
    }

    @Bean
    @SuppressWarnings("deprecation")
    PasswordEncoder passwordsAsTyped() {
        return NoOpPasswordEncoder.getInstance();
    }

    @Bean
    IdGenerator downIdGenerator() {
        return new StandIn("down", () -> {
            throw new StoreUnavailableException(SQL, new SQLException(SQL));
        });
    }

    @Bean
    IdGenerator stoppedIdGenerator() {
        return new StandIn("stopped", () -> {
            throw new CounterRewoundException(SQL);
        });
    }

    @Bean
    IdGenerator brokenIdGenerator() {
        return new StandIn("broken", () -> {
            throw new IdGenerationException(SQL);
        });
    }

    @Bean
    IdGenerator replacedIdGenerator() {
        return new StandIn("replaced", () -> {
            throw new IdGenerationException("These IDs have dashes.");
        });
    }

    @Bean
    IdGenerator quotedIdGenerator() {
        return new StandIn("quoted", () -> "a\"b\\1");
    }

    record StandIn(String tag, Supplier<String> ids) implements IdGenerator {

        @Override
        public long nextLong() {
            return Long.parseLong(ids.get());
        }

        @Override
        public String nextString() {
            return ids.get();
        }
    }

    @RestController
    static class OwnRoute {

        @GetMapping("/own")
        String own() {
            throw new StoreUnavailableException("The application's own call failed.");
        }
    }

    @RestControllerAdvice
    static class OwnErrors {

        @ExceptionHandler
        ResponseEntity<String> handle(Exception failure) {
            return ResponseEntity.ok("own handler: " + failure.getMessage());
        }
    }
}
