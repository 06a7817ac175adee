package com.example.publicids;

import com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.jupiter.api.Nested;
import org.springframework.boot.test.autoconfigure.web.reactive.WebFluxTest;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;

class SlicesTest {

    @Nested
    @WebMvcTest(CustomerController.class)
    class Mvc extends Slices.Mvc {}

    @Nested
    @WebFluxTest(CustomerController.class)
    class WebFlux extends Slices.WebFlux {}

    @Nested
    class Json extends Slices.Json {
        @Override
        String write(Object mapper, Object value) throws Exception {
            return ((ObjectMapper) mapper).writeValueAsString(value);
        }
    }
}
