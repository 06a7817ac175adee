package com.example.publicids;

import org.junit.jupiter.api.Nested;
import org.springframework.boot.webflux.test.autoconfigure.WebFluxTest;
import org.springframework.boot.webmvc.test.autoconfigure.WebMvcTest;
import tools.jackson.databind.ObjectMapper;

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
