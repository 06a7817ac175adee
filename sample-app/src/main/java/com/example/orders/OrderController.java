package com.example.orders;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
@RequestMapping("/orders")
class OrderController {

    record NewOrder(@Nullable String item) {}

    /** The key goes out as a string, since JavaScript rounds numbers above 2^53. */
    record OrderView(String id, String orderNo, String item) {

        static OrderView of(PurchaseOrder order) {
            return new OrderView(order.id().toString(), order.orderNo(), order.item());
        }
    }

    private final PurchaseOrders orders;

    OrderController(PurchaseOrders orders) {
        this.orders = orders;
    }

    @PostMapping
    OrderView place(@RequestBody NewOrder order) {
        String item = order.item();
        if (item == null || item.isBlank() || item.length() > PurchaseOrder.LONGEST_ITEM) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST,
                    "An order needs an item of 1 to " + PurchaseOrder.LONGEST_ITEM + " characters.");
        }
        return OrderView.of(orders.save(new PurchaseOrder(item)));
    }

    @GetMapping
    List<OrderView> list() {
        return orders.findAllByOrderByIdDesc().stream().map(OrderView::of).toList();
    }
}
