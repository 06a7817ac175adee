package dev.idstarter.internal.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** The range route on Spring MVC. It writes straight to the response, where no converter or advice can change it. */
@RestController
public final class RangeController {

    private final RangeRoute route;

    public RangeController(RangeRoute route) {
        this.route = route;
    }

    @PostMapping(RangeResponse.ROUTE)
    void ranges(HttpServletRequest request, HttpServletResponse response) throws IOException {
        RangeRoute.Response answer = route.answer(request.getQueryString());
        byte[] body = answer.body().getBytes(UTF_8);
        response.setStatus(answer.status());
        answer.headers().forEach(response::setHeader);
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }
}
