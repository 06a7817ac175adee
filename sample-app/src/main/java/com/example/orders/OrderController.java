package com.example.orders;

import static com.example.orders.PurchaseOrder.LONGEST_ITEM;
import static com.example.orders.PurchaseOrder.LONGEST_REQUEST_KEY;
import static org.springframework.http.HttpStatus.BAD_REQUEST;
import static org.springframework.http.HttpStatus.CONFLICT;
import static org.springframework.http.HttpStatus.NOT_FOUND;

import dev.idstarter.IdGenerator;
import dev.idstarter.IdGenerators;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.Limit;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/orders")
class OrderController {

    record NewOrder(@Nullable String item, @Nullable String requestKey) {}

    private final PurchaseOrders orders;
    private final IdGenerator tracking;

    OrderController(PurchaseOrders orders, IdGenerators ids) {
        this.orders = orders;
        this.tracking = ids.get("tracking");
    }

    /** Saving the order fills its key, order number and tracking code. */
    @PostMapping
    OrderView place(@RequestBody NewOrder request) {
        String item = request.item();
        String key = request.requestKey();
        if (item == null || item.isBlank() || item.length() > LONGEST_ITEM) {
            throw new ResponseStatusException(
                    BAD_REQUEST, "An order needs an item of 1 to " + LONGEST_ITEM + " characters.");
        }
        if (key != null && (key.isBlank() || key.length() > LONGEST_REQUEST_KEY)) {
            throw new ResponseStatusException(
                    BAD_REQUEST, "A requestKey has 1 to " + LONGEST_REQUEST_KEY + " characters.");
        }
        OrderView order = Optional.ofNullable(key)
                .flatMap(orders::findByRequestKey)
                .orElseGet(() -> orders.save(new PurchaseOrder(item, key)))
                .view();
        if (!order.item().equals(item)) {
            throw new ResponseStatusException(CONFLICT, "That requestKey was used for another item. Send a new one.");
        }
        return order;
    }

    @GetMapping
    List<OrderView> list(@RequestParam(required = false) @Nullable Integer limit) {
        if (limit != null && limit < 1) {
            throw new ResponseStatusException(BAD_REQUEST, "The limit must be at least 1.");
        }
        return orders.findAllByOrderByIdDesc(limit == null ? Limit.unlimited() : Limit.of(limit)).stream()
                .map(PurchaseOrder::view)
                .toList();
    }

    @GetMapping("/tracking")
    OrderView track(@RequestParam String code) {
        String issued = asIssued(code);
        return orders.findByTrackingCode(issued)
                .orElseThrow(() -> new ResponseStatusException(NOT_FOUND, "No order has the code " + issued + "."))
                .view();
    }

    private String asIssued(String typed) {
        try {
            return tracking.read(typed).id();
        } catch (IllegalArgumentException mistyped) {
            // The exception's own message is for a developer: it names the tag and its format.
            throw new ResponseStatusException(
                    BAD_REQUEST, "That code has a typing mistake. Please check it: it has 8 characters after TRK.");
        }
    }
}
