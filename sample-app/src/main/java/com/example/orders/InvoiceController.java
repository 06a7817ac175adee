package com.example.orders;

import static org.springframework.http.HttpStatus.CONFLICT;
import static org.springframework.http.HttpStatus.INTERNAL_SERVER_ERROR;
import static org.springframework.http.HttpStatus.NOT_FOUND;

import dev.idstarter.IdGenerators;
import dev.idstarter.IdSeries;
import dev.idstarter.web.PublicId;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
class InvoiceController {

    record NewInvoice(@Nullable String shop, @Nullable Boolean fail) {}

    private final PurchaseOrders orders;
    private final IdSeries invoices;

    InvoiceController(PurchaseOrders orders, IdGenerators ids) {
        this.orders = orders;
        this.invoices = ids.series("invoice");
    }

    /** The number is part of this transaction: it is stored with the order, or it is given back. */
    @PostMapping("/orders/{id}/invoice")
    @Transactional
    OrderView invoice(@PathVariable @PublicId("ord") long id, @RequestBody NewInvoice request) {
        String shop = Shops.known(request.shop());
        // Without the lock, two requests could each take a number for this order, and one would be overwritten.
        PurchaseOrder order = orders.findLockedById(id)
                .orElseThrow(() -> new ResponseStatusException(NOT_FOUND, "No order has that ID."));
        OrderView before = order.view();
        if (shop.equals(before.shop())) {
            return before;
        }
        if (before.invoiceNo() != null) {
            throw new ResponseStatusException(
                    CONFLICT, "This order has the invoice " + before.invoiceNo() + " already.");
        }

        String number = invoices.in(shop).nextString();
        order.invoice(shop, number);

        if (Boolean.TRUE.equals(request.fail())) {
            var failure = new ResponseStatusException(
                    INTERNAL_SERVER_ERROR, "The transaction took " + number + " and failed on purpose.");
            failure.getBody().setProperty("givenBack", number);
            throw failure;
        }
        return order.view();
    }
}
