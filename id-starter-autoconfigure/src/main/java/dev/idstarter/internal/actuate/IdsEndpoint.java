package dev.idstarter.internal.actuate;

import dev.idstarter.IdGenerationException;
import dev.idstarter.IdGenerator;
import dev.idstarter.IdSeries;
import dev.idstarter.SeriesPage;
import dev.idstarter.internal.Text;
import dev.idstarter.internal.engine.tag.OpenTags;
import dev.idstarter.internal.engine.tag.TagStatus;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;

/** Shows each tag as this process sees it. Plain maps read the same under every JSON library and naming strategy. */
@Endpoint(id = "ids")
// Boot 3.5 tells an optional parameter only by Spring's own annotation.
@SuppressWarnings("deprecation")
public final class IdsEndpoint {

    private static final String USUAL_PAGE = "100";

    private final OpenTags tags;

    private final Function<String, @Nullable IdGenerator> open;

    /** {@code open} finds the generator of a tag that is open. */
    public IdsEndpoint(OpenTags tags, Function<String, @Nullable IdGenerator> open) {
        this.tags = tags;
        this.open = open;
    }

    @ReadOperation
    public Map<String, Object> ids() {
        Map<String, Object> byName = new LinkedHashMap<>();
        tags.statuses().forEach(status -> byName.put(status.tag(), describe(status)));
        return Map.of("tags", byName);
    }

    /** One page of a series' counters, from its store. Null for any other tag. */
    @ReadOperation
    public @Nullable Map<String, Object> counters(
            @Selector String tag,
            @org.springframework.lang.Nullable String after,
            @org.springframework.lang.Nullable String size) {
        if (!(open.apply(tag) instanceof IdSeries series)) {
            return null;
        }
        // A JMX console sends an empty text for a field that is left empty.
        String most = size == null || size.isBlank() ? USUAL_PAGE : size;
        if (!most.matches("[0-9]{1,9}")) {
            throw new IllegalArgumentException("size is " + Text.quote(most) + ", but must be 1 to 1000.");
        }
        SeriesPage page = series.counters(after == null || after.isBlank() ? null : after, Integer.parseInt(most));
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put(
                "counters", page.counters().stream().map(IdsEndpoint::describe).toList());
        if (page.next() != null) {
            fields.put("next", page.next());
        }
        return fields;
    }

    private static Map<String, Object> describe(SeriesPage.Counter counter) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("scope", counter.scope());
        fields.put("reset", counter.reset());
        fields.put("period", counter.period().toString());
        fields.put("last", counter.last());
        return fields;
    }

    private static Map<String, Object> describe(TagStatus status) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("strategy", status.strategy());
        fields.put("store", status.store());
        fields.put("format", status.format());
        fields.put("state", Text.value(status.state()));
        if (status.period() != null) {
            fields.put("period", status.period().toString());
        }
        fields.put("issued", status.issued());
        fields.put("buffered", status.buffered());
        fields.put("rate", status.rate());
        fields.put("capacityUsed", status.capacityUsed());
        if (status.lastError() != null) {
            fields.put("lastError", status.lastError());
        }
        return fields;
    }

    /** Gives a refusal its status, and puts its cause into the reply. A failure's own message may hold SQL. */
    @EndpointWebExtension(endpoint = IdsEndpoint.class)
    public static final class WebExtension {

        private final IdsEndpoint endpoint;

        public WebExtension(IdsEndpoint endpoint) {
            this.endpoint = endpoint;
        }

        @ReadOperation
        public WebEndpointResponse<Map<String, Object>> counters(
                @Selector String tag,
                @org.springframework.lang.Nullable String after,
                @org.springframework.lang.Nullable String size) {
            try {
                Map<String, Object> page = endpoint.counters(tag, after, size);
                return page != null
                        ? new WebEndpointResponse<>(page)
                        : refusal("There is no series " + Text.quote(tag) + ".", WebEndpointResponse.STATUS_NOT_FOUND);
            } catch (IllegalArgumentException e) {
                return refusal(String.valueOf(e.getMessage()), WebEndpointResponse.STATUS_BAD_REQUEST);
            } catch (IdGenerationException e) {
                LogFactory.getLog(IdsEndpoint.class).warn(e.getMessage());
                return refusal(
                        "The counters of tag " + Text.quote(tag) + " can't be read. The server's log has the cause.",
                        WebEndpointResponse.STATUS_SERVICE_UNAVAILABLE);
            }
        }

        private static WebEndpointResponse<Map<String, Object>> refusal(String cause, int status) {
            return new WebEndpointResponse<>(Map.of("error", cause), status);
        }
    }
}
