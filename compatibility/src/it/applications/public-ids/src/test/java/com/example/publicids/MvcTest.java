package com.example.publicids;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.SpringBootTest.WebEnvironment;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.web.bind.WebDataBinder;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.MvcUriComponentsBuilder;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

@SpringBootTest(webEnvironment = WebEnvironment.RANDOM_PORT)
class MvcTest extends WebContract {

    @Test
    void aFormShowsTheId(@Autowired RequestMappingHandlerAdapter adapter) {
        EchoController.Form form = new EchoController.Form();
        form.setId(41L);
        WebDataBinder binder = new WebDataBinder(form);
        adapter.getWebBindingInitializer().initBinder(binder);

        assertThat(binder.getBindingResult().getFieldValue("id")).isEqualTo(ID_41);
    }

    @Test
    void aLinkToAControllerShowsTheId() throws Exception {
        assertThat(get("/link")).endsWith("/path/" + ID_41);
    }

    @TestConfiguration
    @RestController
    static class Links {
        @GetMapping("/link")
        String link() {
            return MvcUriComponentsBuilder.fromMethodName(EchoController.class, "path", 41L)
                    .toUriString();
        }
    }
}
