package com.example.orders;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The yardstick of {@code scripts/load}: the reply of an ID route, written the same way, with no ID behind it. */
@RestController
class ConstantController {

    private static final byte[] BODY = "1000000".getBytes(UTF_8);

    @GetMapping("/constant")
    void constant(HttpServletResponse response) throws IOException {
        response.setHeader("Cache-Control", "no-store");
        response.setHeader("X-Content-Type-Options", "nosniff");
        response.setContentType("text/plain;charset=UTF-8");
        response.setContentLength(BODY.length);
        response.getOutputStream().write(BODY);
    }
}
