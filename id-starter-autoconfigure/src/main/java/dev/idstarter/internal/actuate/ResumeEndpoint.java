package dev.idstarter.internal.actuate;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import dev.idstarter.internal.registry.Registry;
import dev.idstarter.internal.registry.Resume;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;

/** Resumes stopped tags. It writes to the store, so its access is off until the application grants it. */
@Endpoint(id = "idsresume", defaultAccess = Access.NONE)
// Boot 3.5 tells an optional parameter only by Spring's own annotation.
@SuppressWarnings("deprecation")
public final class ResumeEndpoint {

    private final Supplier<Registry> registry;

    public ResumeEndpoint(Supplier<Registry> registry) {
        this.registry = registry;
    }

    /** A blank argument counts as absent, because a JMX console sends an empty text for a field that is left empty. */
    @WriteOperation
    public Map<String, Object> resume(
            @org.springframework.lang.Nullable String tag,
            @org.springframework.lang.Nullable String highestId,
            @org.springframework.lang.Nullable String margin,
            @org.springframework.lang.Nullable String apply) {
        String skip = given(margin);
        if (skip != null && !skip.matches("-?[0-9]{1,18}")) {
            throw new IllegalArgumentException(
                    "margin is " + quote(skip) + ", but must be a whole number in plain digits.");
        }
        String write = Objects.requireNonNullElse(given(apply), "false");
        if (!write.matches("(?i)true|false")) {
            throw new IllegalArgumentException("apply is " + quote(write) + ", but must be true or false.");
        }
        List<Resume.Result> results = new Resume(
                        registry.get(), given(tag), given(highestId), skip == null ? null : Long.valueOf(skip))
                .run(Boolean.parseBoolean(write));
        Map<String, Object> tags = new LinkedHashMap<>();
        results.forEach(result -> tags.put(result.tag(), describe(result)));
        boolean applied = Boolean.parseBoolean(write) && results.stream().anyMatch(result -> result.refusal() == null);
        return new TreeMap<>(Map.of("applied", applied, "tags", tags));
    }

    private static @Nullable String given(@Nullable String text) {
        return text == null || text.isBlank() ? null : text.strip();
    }

    private static Map<String, @Nullable Object> describe(Resume.Result result) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("lost", result.lost());
        fields.put("period", Objects.toString(result.period(), null));
        fields.put("mark", result.mark());
        fields.put("floorQuery", result.floor());
        fields.put("margin", result.refusal() == null ? result.margin() : null);
        fields.put("nextId", result.nextId());
        fields.put("refused", result.refusal());
        fields.values().removeIf(Objects::isNull);
        return fields;
    }

    /** Puts the cause of a refusal into the reply, which Boot's error page would leave out. */
    @EndpointWebExtension(endpoint = ResumeEndpoint.class)
    public static final class WebExtension {

        private final ResumeEndpoint endpoint;

        public WebExtension(ResumeEndpoint endpoint) {
            this.endpoint = endpoint;
        }

        @WriteOperation
        public WebEndpointResponse<Map<String, Object>> resume(
                @org.springframework.lang.Nullable String tag,
                @org.springframework.lang.Nullable String highestId,
                @org.springframework.lang.Nullable String margin,
                @org.springframework.lang.Nullable String apply) {
            try {
                return new WebEndpointResponse<>(endpoint.resume(tag, highestId, margin, apply));
            } catch (IllegalArgumentException e) {
                return refusal(e, WebEndpointResponse.STATUS_BAD_REQUEST);
            } catch (IdGenerationException e) {
                return refusal(e, WebEndpointResponse.STATUS_SERVICE_UNAVAILABLE);
            }
        }

        private static WebEndpointResponse<Map<String, Object>> refusal(RuntimeException cause, int status) {
            return new WebEndpointResponse<>(Map.of("error", String.valueOf(cause.getMessage())), status);
        }
    }
}
