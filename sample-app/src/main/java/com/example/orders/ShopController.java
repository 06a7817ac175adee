package com.example.orders;

import static java.util.Objects.requireNonNullElse;
import static org.springframework.http.HttpStatus.BAD_REQUEST;

import dev.idstarter.IdGenerators;
import dev.idstarter.IdSeries;
import dev.idstarter.SeriesAudit;
import dev.idstarter.SeriesFormat;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ProblemDetail;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** A shop's settings: the format of its invoice numbers, and their audit. */
@RestController
@RequestMapping("/shops/{shop}")
class ShopController {

    record Format(@Nullable String template) {

        SeriesFormat checked() {
            return SeriesFormat.of(requireNonNullElse(template, ""));
        }
    }

    record NextInvoice(String next) {}

    record Audit(OptionalLong last, SeriesAudit findings) {}

    private final PurchaseOrders orders;
    private final IdSeries invoices;

    ShopController(PurchaseOrders orders, IdGenerators ids) {
        this.orders = orders;
        this.invoices = ids.series("invoice");
    }

    @GetMapping("/format")
    Format format(@PathVariable String shop) {
        return new Format(seriesOf(shop).currentFormat().template());
    }

    @PostMapping("/format/preview")
    NextInvoice preview(@PathVariable String shop, @RequestBody Format format) {
        return new NextInvoice(seriesOf(shop).preview(format.checked()));
    }

    @PutMapping("/format")
    @Transactional
    NextInvoice useFormat(@PathVariable String shop, @RequestBody Format format) {
        IdSeries series = seriesOf(shop);
        series.useFormat(format.checked());
        return new NextInvoice(series.peek());
    }

    @GetMapping("/audit")
    Audit audit(@PathVariable String shop) {
        IdSeries series = seriesOf(shop);
        // The query runs after the audit has read the counter, so an invoice that is issued meanwhile is not missed.
        return new Audit(
                series.last(),
                series.audit(() -> orders.findInvoiceNumbers(shop).iterator()));
    }

    private IdSeries seriesOf(String shop) {
        return invoices.in(Shops.known(shop));
    }

    /** The starter words a format's refusal for the person who typed the format. */
    @ExceptionHandler
    ProblemDetail refused(IllegalArgumentException refusal) {
        return ProblemDetail.forStatusAndDetail(BAD_REQUEST, refusal.getMessage());
    }
}
