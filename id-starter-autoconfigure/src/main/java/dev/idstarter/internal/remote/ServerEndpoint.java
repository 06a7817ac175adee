package dev.idstarter.internal.remote;

import static dev.idstarter.internal.Text.grouped;
import static dev.idstarter.internal.Text.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.strategy.segment.RangeGrantor.Seen;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One server's range route. A reply counts only if it is whole, and answers this very request. */
final class ServerEndpoint {

    private static final int LARGEST_REPLY = 16 * 1024;

    private final URI url;
    private final Map<String, String> headers;
    private final Supplier<HttpClient> http;

    /** The client must not follow redirects, whose target would get the headers. */
    ServerEndpoint(URI url, Map<String, String> headers, Supplier<HttpClient> http) {
        this.url = url;
        this.headers = headers;
        this.http = http;
    }

    /** Blocks until the reply has ended, or the thread is interrupted. */
    RangeResponse ask(String tag, @Nullable LocalDate period, long count, Seen seen) throws InterruptedException {
        String id = UUID.randomUUID().toString();
        FormFields query = new FormFields()
                .with("tag", tag)
                .with("period", period)
                .with("count", count)
                .with("seen", Math.max(0, seen.highest()))
                .with("witness", seen.witness())
                .with("request", id);
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(url + RangeResponse.ROUTE + "?" + query.encoded()))
                .POST(HttpRequest.BodyPublishers.noBody());
        headers.forEach(request::header);
        Body body = new Body();
        CompletableFuture<HttpResponse<Void>> exchange = http.get().sendAsync(request.build(), body);
        try {
            HttpResponse<Void> response = exchange.get();
            return decode(tag, response, body.bytes.toString(UTF_8), id);
        } catch (ExecutionException e) {
            // The JDK leaves the connection open after a head that it can't parse.
            // Cancelling a derived future closes it.
            exchange.newIncompleteFuture().cancel(true);
            throw body.refusal != null ? body.refusal : broken(body, Objects.requireNonNullElse(e.getCause(), e));
        } catch (InterruptedException e) {
            exchange.cancel(true);
            throw e;
        }
    }

    private NoReplyException broken(Body body, Throwable cause) {
        return failure(
                body.status == 0
                        ? "could not be reached (" + quote(cause.toString()) + ")"
                        : "sent a reply with status " + body.status + " that was cut after " + body.bytes.size()
                                + " bytes",
                false);
    }

    private RangeResponse decode(String tag, HttpResponse<Void> response, String text, String id) {
        int status = response.statusCode();
        try {
            FormFields form = FormFields.parse(text);
            if (status != 200) {
                throw failure("answered " + status + ": " + quote(form.text("detail")), status < 500);
            }
            if (!id.equals(form.fields().get("request"))) {
                throw failure("sent a reply that was cut short, or that a cache had kept from another request", false);
            }
            return RangeResponse.of(tag, form);
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException | SetupException e) {
            throw failure(
                    "sent a reply with status " + status + " that can't be read: "
                            + quote(String.valueOf(e.getMessage())),
                    status < 500);
        }
    }

    /**
     * Reads only the route's own replies, up to the limit, since another application's page could echo the request's
     * credentials. It refuses a reply by cancelling it, since the JDK leaves the connection open when a handler throws.
     */
    private final class Body implements HttpResponse.BodyHandler<Void>, HttpResponse.BodySubscriber<Void> {
        final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        volatile int status;
        volatile @Nullable NoReplyException refusal;
        private final CompletableFuture<Void> ended = new CompletableFuture<>();
        private volatile Flow.@Nullable Subscription subscription;

        @Override
        public HttpResponse.BodySubscriber<Void> apply(HttpResponse.ResponseInfo head) {
            status = head.statusCode();
            String type = head.headers().firstValue("Content-Type").orElse("");
            String length = head.headers().firstValue("Content-Length").orElse("0");
            if (!length.matches("[0-9]{1,18}")) {
                refuse("answered " + status + " with the length " + quote(length));
            } else if (status / 100 == 3) {
                String target = head.headers().firstValue("Location").orElse("");
                refuse("answered " + status + ", a redirect to " + quote(target.replaceAll("[?#;].*|[^/]*@", ""))
                        + ", which is not followed");
            } else if (!type.startsWith(FormFields.MEDIA_TYPE)) {
                refuse("answered " + status + " with " + (type.isEmpty() ? "no content type" : quote(type))
                        + ", not with a range" + hint());
            } else {
                refuseBeyondLimit(Long.parseLong(length));
            }
            return this;
        }

        @Override
        public void onSubscribe(Flow.Subscription parts) {
            subscription = parts;
            goOn();
        }

        @Override
        public void onNext(List<ByteBuffer> parts) {
            for (ByteBuffer part : parts) {
                refuseBeyondLimit((long) bytes.size() + part.remaining());
                if (refusal == null) {
                    byte[] more = new byte[part.remaining()];
                    part.get(more);
                    bytes.writeBytes(more);
                }
            }
            goOn();
        }

        private void goOn() {
            Flow.Subscription parts = Objects.requireNonNull(subscription);
            NoReplyException failure = refusal;
            if (failure == null) {
                parts.request(1);
            } else {
                parts.cancel();
                ended.completeExceptionally(failure);
            }
        }

        @Override
        public void onError(Throwable failure) {
            ended.completeExceptionally(failure);
        }

        @Override
        public void onComplete() {
            ended.complete(null);
        }

        @Override
        public CompletionStage<Void> getBody() {
            return ended;
        }

        private String hint() {
            return switch (status) {
                case 200 -> " (a login page, or another application?)";
                case 401, 403 ->
                    " (check id-starter.remote.headers, and that the server's CSRF rules leave the route out)";
                case 404, 405 -> " (check the URL, and that the server has id-starter.web.ranges: true)";
                default -> "";
            };
        }

        private void refuseBeyondLimit(long size) {
            if (size > LARGEST_REPLY) {
                refuse("sent a reply of more than " + grouped(LARGEST_REPLY) + " bytes, which was left unread");
            }
        }

        private void refuse(String what) {
            refusal = failure(what, status < 500 && status != 429);
        }
    }

    /** @param what completes a sentence that begins with the server's address */
    NoReplyException failure(String what, boolean lasting) {
        return new NoReplyException(url + " " + what + ".", lasting);
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
