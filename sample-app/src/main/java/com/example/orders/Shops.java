package com.example.orders;

import static org.springframework.http.HttpStatus.BAD_REQUEST;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.server.ResponseStatusException;

/** The sample's tenants. A series begins a counter for any scope that it is given, so the application checks the name. */
final class Shops {

    private static final List<String> ALL = List.of("LON", "NYC");

    private Shops() {}

    static String known(@Nullable String shop) {
        if (shop == null || !ALL.contains(shop)) {
            throw new ResponseStatusException(BAD_REQUEST, "The shop must be " + String.join(" or ", ALL) + ".");
        }
        return shop;
    }
}
