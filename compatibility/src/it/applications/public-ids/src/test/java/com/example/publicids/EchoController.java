package com.example.publicids;

import dev.idstarter.web.PublicId;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.web.bind.annotation.CookieValue;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Answers with the keys that it was given, as text. */
@RestController
class EchoController {

    record Query(@PublicId("cus") Long id, @PublicId("cus") List<Long> ids) {}

    public static class Form {
        @PublicId("cus")
        private Long id;

        private List<Long> ids;

        public Long getId() {
            return id;
        }

        public void setId(Long id) {
            this.id = id;
        }

        @PublicId("cus")
        public List<Long> getIds() {
            return ids;
        }

        public void setIds(List<Long> ids) {
            this.ids = ids;
        }
    }

    /** As Lombok's {@code @Value} writes it. */
    static class Immutable {
        @PublicId("cus")
        private final Long id;

        Immutable(Long id) {
            this.id = id;
        }
    }

    record Nested(Query query) {}

    @GetMapping("/path/{id}")
    String path(@PathVariable @PublicId("cus") Long id) {
        return "key " + id;
    }

    @GetMapping("/primitive")
    String primitive(@RequestParam @PublicId("cus") long id) {
        return "key " + id;
    }

    @GetMapping("/implicit")
    String implicit(@PublicId("cus") Long id) {
        return "key " + id;
    }

    @GetMapping("/optional")
    String optional(@RequestParam @PublicId("cus") Optional<Long> id) {
        return "key " + id.orElse(null);
    }

    @GetMapping("/header")
    String header(@RequestHeader("Customer") @PublicId("cus") long id) {
        return "key " + id;
    }

    @GetMapping("/cookie")
    String cookie(@CookieValue @PublicId("cus") long id) {
        return "key " + id;
    }

    @GetMapping("/list")
    String list(@RequestParam @PublicId("cus") List<Long> ids) {
        return "keys " + ids;
    }

    @GetMapping("/set")
    String set(@RequestParam @PublicId("cus") Set<Long> ids) {
        return "keys " + ids;
    }

    @GetMapping("/array")
    String array(@RequestParam @PublicId("cus") long[] ids) {
        return "keys " + Arrays.toString(ids);
    }

    @GetMapping("/record")
    String record(@ModelAttribute Query query) {
        return query.ids() != null ? "keys " + query.ids() : "key " + query.id();
    }

    @GetMapping("/bean")
    String bean(@ModelAttribute Form form) {
        return record(new Query(form.getId(), form.getIds()));
    }

    @GetMapping("/immutable")
    String immutable(@ModelAttribute Immutable query) {
        return "key " + query.id;
    }

    @GetMapping("/nested")
    String nested(@ModelAttribute Nested nested) {
        return record(nested.query());
    }

    @GetMapping("/plain")
    String plain(@RequestParam long id) {
        return "key " + id;
    }

    @PostMapping("/body")
    String body(@RequestBody Customer customer) {
        return "key " + customer.id();
    }

    @PostMapping("/customers")
    Customer add(@RequestBody Customer customer) {
        return customer;
    }
}
