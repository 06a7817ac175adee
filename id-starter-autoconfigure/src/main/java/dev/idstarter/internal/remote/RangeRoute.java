package dev.idstarter.internal.remote;

import static dev.idstarter.internal.Text.quote;

import dev.idstarter.IdGenerationException;
import dev.idstarter.IdGenerator;
import dev.idstarter.IdGenerators;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.UnknownTagException;
import dev.idstarter.internal.strategy.segment.LeaseReply;
import dev.idstarter.internal.strategy.segment.RangeGrantor;
import dev.idstarter.internal.strategy.segment.RangeGrantor.Seen;
import java.time.LocalDate;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Answers requests for ranges, whatever server carries them. A request is checked in full before a counter moves. */
public final class RangeRoute {

    private static final Log LOG = LogFactory.getLog(RangeRoute.class);
    private static final Set<String> FIELDS = Set.of("tag", "period", "count", "seen", "witness", "request");
    private static final int LONGEST_REQUEST_ID = 64;

    /** What to send. */
    public record Response(int status, String body) {

        public Map<String, String> headers() {
            return Map.of(
                    "Content-Type",
                    FormFields.MEDIA_TYPE,
                    "Cache-Control",
                    "no-store",
                    "X-Content-Type-Options",
                    "nosniff");
        }
    }

    private final IdGenerators generators;
    private final Predicate<String> served;
    private final Map<String, RangeGrantor> grantors = new ConcurrentHashMap<>();

    public RangeRoute(IdGenerators generators, Predicate<String> served) {
        this.generators = generators;
        this.served = served;
    }

    /** Answers the query of a POST; null for none. */
    public Response answer(@Nullable String query) {
        String tag = "";
        try {
            FormFields request = FormFields.parse(Objects.requireNonNullElse(query, "tag"));
            tag = request.text("tag");
            return new Response(200, lease(tag, request).encoded());
        } catch (IllegalArgumentException malformed) {
            return refusal(400, String.valueOf(malformed.getMessage()));
        } catch (UnknownTagException e) {
            return refusal(
                    404,
                    "This server does not lease the tag " + quote(tag) + ". It leases the unscrambled segment tags"
                            + " on jdbc or redis that id-starter.web.tags allows.");
        } catch (IdGenerationException failure) {
            // Its message may hold SQL. The engine has logged an outage already.
            if (!(failure instanceof StoreUnavailableException)) {
                LOG.error("Tag " + quote(tag) + " leased no range.", failure);
            }
            return refusal(503, "Tag " + quote(tag) + " can't be leased here now. The server's log has the cause.");
        }
    }

    private FormFields lease(String tag, FormFields request) {
        for (String name : request.fields().keySet()) {
            if (!FIELDS.contains(name)) {
                throw new IllegalArgumentException(
                        "There is no field " + quote(name) + ". Use tag, period, count, seen, witness and request.");
            }
        }
        String echo = request.fields().getOrDefault("request", "");
        if (tag.isEmpty() || echo.length() > LONGEST_REQUEST_ID) {
            throw new IllegalArgumentException("The query must have a field 'tag', and at most " + LONGEST_REQUEST_ID
                    + " characters in 'request'.");
        }
        LocalDate period = request.has("period") ? request.day("period") : null;
        long count = request.has("count") ? request.number("count") : 0;
        long seen = request.has("seen") ? request.number("seen") : 0;
        RangeGrantor grantor = served.test(tag) ? grantor(tag) : null;
        if (grantor == null) {
            throw new UnknownTagException("The tag is not leased.");
        }
        LeaseReply reply =
                grantor.lease(period, count, new Seen(seen, request.fields().get("witness")));
        // The echo comes last, so that a client notices a reply that was cut.
        return new RangeResponse(
                        grantor.settings(), grantor.counterId(), grantor.storeMillis(), grantor.largestLease(), reply)
                .toForm()
                .with("request", echo);
    }

    private @Nullable RangeGrantor grantor(String tag) {
        IdGenerator generator = generators.get(tag);
        return grantors.computeIfAbsent(tag, first -> RangeGrantor.of(generator));
    }

    private static Response refusal(int status, String detail) {
        return new Response(status, new FormFields().with("detail", detail).encoded());
    }
}
