package com.example.publicids;

import static com.example.publicids.WebContract.ID_41;
import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.jsonPath;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.status;

import dev.idstarter.PublicIds;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.autoconfigure.json.JsonTest;
import org.springframework.context.annotation.Import;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.test.web.servlet.MockMvc;

/** The tests of {@code SlicesTest}, whose annotations moved between the Boot versions. */
final class Slices {

    private Slices() {}

    abstract static class Mvc {
        @Test
        void theSliceHasPublicIds(@Autowired MockMvc mvc) throws Exception {
            mvc.perform(get("/customers/" + ID_41)).andExpect(jsonPath("$.id").value(ID_41));
            mvc.perform(get("/customers/41")).andExpect(status().isBadRequest());
        }
    }

    abstract static class WebFlux {
        @Test
        void theSliceHasPublicIds(@Autowired WebTestClient client) {
            client.get()
                    .uri("/customers/" + ID_41)
                    .exchange()
                    .expectBody()
                    .jsonPath("$.id")
                    .isEqualTo(ID_41);
            client.get().uri("/customers/41").exchange().expectStatus().isBadRequest();
        }
    }

    /** Its secret differs from that of the other contexts in this JVM. */
    @JsonTest(properties = "id-starter.public-id-key=another secret of more than 32 characters")
    @Import(MapperRecipe.class)
    abstract static class Json {

        abstract String write(Object mapper, Object value) throws Exception;

        @Test
        void theManualsMapperHasItsOwnContextsSecret(
                @Autowired @Qualifier("ownMapper") Object mapper, @Autowired PublicIds ids) throws Exception {
            assertThat(write(mapper, new Customer(41L, "Ada", null)))
                    .contains(ids.encode("cus", 41))
                    .doesNotContain(ID_41);
        }
    }
}
