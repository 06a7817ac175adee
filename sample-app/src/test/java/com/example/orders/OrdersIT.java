package com.example.orders;

import static com.example.orders.Sample.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** The routes of the sample as it runs with no set-up. */
class OrdersIT {

    /** The public ID of the key 0, under the sample's default secret. */
    private static final String NO_ORDER = "ord_0x2z5rkf1pyb8x";

    private final Sample sample = Sample.shared();

    @Test
    void placedOrderHasAPublicIdANumberAndACodeAndIsListed() {
        JsonNode order = Sample.json(sample.post("/orders", "{\"item\":\"tea\"}"));

        assertThat(order.get("id").stringValue()).matches("ord_[0-9a-z]{14}");
        assertThat(order.get("orderNo").stringValue()).matches("NO\\d{16}");
        assertThat(order.get("trackingCode").stringValue()).matches("TRK-[0-9A-Z]{8}");
        assertThat(order.get("invoiceNo").isNull()).isTrue();
        assertThat(order.get("item").stringValue()).isEqualTo("tea");
        assertThat(Sample.json(sample.get("/orders")).get(0)).isEqualTo(order);
    }

    static List<String> badOrders() {
        return List.of(
                "",
                "{",
                "{}",
                "{\"item\":\" \"}",
                "{\"item\":\"" + "x".repeat(101) + "\"}",
                "{\"item\":\"tea\",\"requestKey\":\"" + "x".repeat(65) + "\"}");
    }

    @ParameterizedTest
    @MethodSource("badOrders")
    void badOrderIsRefused(String json) {
        HttpResponse<String> reply = sample.post("/orders", json);
        assertThat(reply.statusCode()).isEqualTo(400);
        assertThat(reply.headers().firstValue("Content-Type")).contains("application/problem+json");
    }

    @Test
    void sequenceRouteServesBothSerialTagsAndNoUnknownOne() {
        assertThat(sample.get("/sequence/getSequence?prefix=TEST_NO").body()).matches("NO\\d{16}");
        assertThat(sample.get("/sequence/getSequence?prefix=REQ_MY").body()).matches("MY\\d{16}");
        assertThat(sample.get("/sequence/getSequence?prefix=NO").statusCode()).isEqualTo(404);
    }

    @Test
    void requestKeyPlacesOneOrderAndIsRefusedForAnotherItem() {
        String request = "{\"item\":\"sencha\",\"requestKey\":\"k1\"}";

        assertThat(Sample.json(sample.post("/orders", request)))
                .isEqualTo(Sample.json(sample.post("/orders", request)));
        assertRefused(sample.post("/orders", request.replace("sencha", "assam")), 409, "another item");
        assertThat(sample.items()).containsOnlyOnce("sencha").doesNotContain("assam");
    }

    @Test
    void limitGivesTheLatestOrders() {
        sample.order("first");
        JsonNode latest = sample.order("second");

        assertThat(Sample.json(sample.get("/orders?limit=1"))).containsExactly(latest);
        assertRefused(sample.get("/orders?limit=0"), 400, "at least 1");
    }

    @Test
    void eachShopCountsItsOwnInvoicesAndAFailedTransactionLosesNone() {
        int london = Sample.invoiceCount(sample.invoice(sample.order("tea"), "LON", false));
        int newYork = Sample.invoiceCount(sample.invoice(sample.order("tea"), "NYC", false));
        JsonNode order = sample.order("tea");

        assertRefused(sample.invoice(order, "LON", true), 500, "-%04d and failed".formatted(london + 1));

        assertThat(Sample.json(sample.get("/orders")).get(0)).isEqualTo(order);
        assertThat(Sample.invoiceCount(sample.invoice(sample.order("tea"), "NYC", false)))
                .isEqualTo(newYork + 1);
        assertThat(Sample.invoiceCount(sample.invoice(order, "LON", false))).isEqualTo(london + 1);
    }

    @Test
    void orderThatIsInvoicedManyTimesAtOnceTakesOneNumber() {
        JsonNode order = sample.order("tea");

        List<CompletableFuture<HttpResponse<String>>> replies = IntStream.range(0, 6)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> sample.invoice(order, "LON", false), task -> new Thread(task).start()))
                .toList();

        int count = Sample.invoiceCount(replies.get(0).join());
        assertThat(replies)
                .extracting(reply -> Sample.invoiceCount(reply.join()))
                .containsOnly(count);
        assertRefused(sample.invoice(order, "NYC", false), 409, "INV-LON-");
        assertThat(Sample.invoiceCount(sample.invoice(sample.order("tea"), "LON", false)))
                .isEqualTo(count + 1);
    }

    @Test
    void invoiceNeedsAKnownShopAndOrderAndIsNotServedAlone() {
        assertRefused(sample.invoice(sample.order("tea"), "lon", false), 400, "LON or NYC");
        assertRefused(sample.post("/orders/" + NO_ORDER + "/invoice", "{\"shop\":\"LON\"}"), 404, "No order has");
        assertThat(sample.get("/sequence/getSequence?prefix=invoice&scope=LON").statusCode())
                .isBetween(400, 499);
    }

    @Test
    void rawKeyAndMistypedPublicIdAreRefused() {
        String id = sample.order("tea").get("id").asString();

        for (String wrong : List.of("1", id.substring(0, 17) + (id.endsWith("7") ? "8" : "7"))) {
            assertThat(sample.post("/orders/" + wrong + "/invoice", "{\"shop\":\"LON\"}")
                            .statusCode())
                    .isEqualTo(400);
        }
    }

    @Test
    void lookUpTellsAMistypedCodeFromOneWithoutAnOrder() {
        String unused = sample.take("tracking", 1).get(0);
        String mistyped = unused.substring(0, 11) + (unused.endsWith("7") ? "8" : "7");

        assertRefused(sample.get("/orders/tracking?code=" + unused), 404, "No order has the code " + unused);
        assertRefused(sample.get("/orders/tracking?code=" + mistyped), 400, "typing mistake");
    }
}
