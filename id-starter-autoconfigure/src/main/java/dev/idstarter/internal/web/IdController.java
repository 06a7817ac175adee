package dev.idstarter.internal.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idstarter.IdGenerationException;
import dev.idstarter.IdGenerator;
import dev.idstarter.IdGenerators;
import dev.idstarter.IdSeries;
import dev.idstarter.UnknownTagException;
import dev.idstarter.internal.NotANumberException;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.TagCatalog;
import dev.idstarter.internal.Text;
import dev.idstarter.internal.engine.tag.Issuer;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/**
 * Serves IDs over HTTP. A request is checked in full before it uses an ID. Plain text is written straight to the
 * response, where no converter or body advice of the application can quote or wrap it.
 */
@RestController
public final class IdController {

    private static final String PLAIN_TEXT = "text/plain;charset=UTF-8";

    private final IdGenerators generators;
    private final TagCatalog catalog;
    private final Predicate<String> served;
    // The catalog keeps each check that it is asked for, so the answer is cached here.
    private final Map<String, Boolean> numeric = new ConcurrentHashMap<>();

    public IdController(IdGenerators generators, TagCatalog catalog, Predicate<String> served) {
        this.generators = generators;
        this.catalog = catalog;
        this.served = served;
    }

    /** Returns null when the reply has been written. */
    @GetMapping("/sequence/getSequence")
    @Nullable
    ResponseEntity<Map<String, List<String>>> sequence(HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        forbidCachingAndSniffing(response);
        SequenceRequest asked = SequenceRequest.of(request);
        List<String> ids = issue(
                asked.tag(),
                request,
                generator ->
                        asked.count() == 1 ? List.of(generator.nextString()) : generator.nextStrings(asked.count()));
        if (ids == null) {
            response.setContentType(asked.json() ? MediaType.APPLICATION_JSON_VALUE : PLAIN_TEXT);
        } else if (asked.json()) {
            return ResponseEntity.ok().contentType(MediaType.APPLICATION_JSON).body(Map.of("ids", ids));
        } else {
            write(String.join("\n", ids), response);
        }
        return null;
    }

    @GetMapping({"/api/segment/get/{tag}", "/api/snowflake/get/{tag}"})
    void number(@PathVariable("tag") String tag, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        forbidCachingAndSniffing(response);
        Long id = issue(tag, request, generator -> nextLong(tag, generator));
        if (id == null) {
            response.setContentType(PLAIN_TEXT);
        } else {
            write(id.toString(), response);
        }
    }

    /** Returns null for a valid HEAD request, which uses no ID. */
    private <T> @Nullable T issue(String tag, HttpServletRequest request, Function<IdGenerator, T> call) {
        try {
            IdGenerator generator = generator(tag);
            if (generator instanceof IdSeries series) {
                return issue(series, request, call);
            }
            return isHead(request) ? null : call.apply(generator);
        } catch (IdGenerationException failure) {
            throw HttpRefusal.of(tag, failure);
        }
    }

    /** A series refuses a bad scope or date before it uses a number. That message holds no SQL, so the caller may see it. */
    private static <T> @Nullable T issue(IdSeries series, HttpServletRequest request, Function<IdGenerator, T> call) {
        try {
            IdSeries view = SequenceRequest.view(series, request);
            if (isHead(request)) {
                view.peek();
                return null;
            }
            return call.apply(view);
        } catch (IllegalArgumentException refused) {
            throw new HttpRefusal(HttpStatus.BAD_REQUEST, String.valueOf(refused.getMessage()));
        }
    }

    /** Declared here and not as advice, so that the application's own error handling stays as it is. */
    @ExceptionHandler
    ResponseEntity<ProblemDetail> refuse(HttpRefusal refusal) {
        return refusal.reply();
    }

    private IdGenerator generator(String tag) {
        if (!served.test(tag)) {
            throw new UnknownTagException("The tag is not in id-starter.web.tags.");
        }
        IdGenerator generator = generators.get(tag);
        if (generator instanceof Issuer issuer && issuer.needsTransaction()) {
            throw new HttpRefusal(
                    HttpStatus.NOT_FOUND,
                    "Tag " + Text.quote(tag)
                            + " is gapless, so it is not served: its numbers are part of a database transaction.");
        }
        return generator;
    }

    /**
     * An application's own generator can't throw the internal {@link NotANumberException}, so its tag's format is
     * checked.
     */
    private long nextLong(String tag, IdGenerator generator) {
        try {
            return generator.nextLong();
        } catch (IdGenerationException failure) {
            if (failure.getClass() == IdGenerationException.class && !numeric.computeIfAbsent(tag, this::fitsLong)) {
                throw new NotANumberException("The tag's format can't be a long.");
            }
            throw failure;
        }
    }

    private boolean fitsLong(String tag) {
        try {
            catalog.check(tag, Long.class, "/api/segment/get");
            return true;
        } catch (SetupException doesNotFit) {
            return false;
        }
    }

    private static boolean isHead(HttpServletRequest request) {
        return request.getMethod().equals("HEAD");
    }

    /** A cached reply would be a repeated ID, and a reply that a browser took for HTML would run a caller's text. */
    private static void forbidCachingAndSniffing(HttpServletResponse response) {
        response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
        response.setHeader("X-Content-Type-Options", "nosniff");
    }

    private static void write(String text, HttpServletResponse response) throws IOException {
        byte[] body = text.getBytes(UTF_8);
        response.setContentType(PLAIN_TEXT);
        response.setContentLength(body.length);
        response.getOutputStream().write(body);
    }
}
