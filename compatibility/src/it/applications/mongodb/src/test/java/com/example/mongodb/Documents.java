package com.example.mongodb;

import dev.idstarter.entity.GeneratedSequence;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.springframework.data.annotation.CreatedDate;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Version;
import org.springframework.data.domain.Persistable;
import org.springframework.data.mongodb.core.mapping.DBRef;
import org.springframework.data.mongodb.core.mapping.Unwrapped;
import org.springframework.data.mongodb.repository.MongoRepository;
import org.springframework.data.mongodb.repository.ReactiveMongoRepository;

final class Documents {

    private Documents() {}

    record Purchase(
            @Id @GeneratedSequence("key") Long id,
            @GeneratedSequence("order") String orderNo,
            String item,
            List<Line> lines) {

        static Purchase of(Long id, String orderNo, Line... lines) {
            return new Purchase(id, orderNo, "tea", List.of(lines));
        }
    }

    record Line(@GeneratedSequence("key") Long lineNo) {}

    interface Purchases extends MongoRepository<Purchase, Long> {}

    interface ReactivePurchases extends ReactiveMongoRepository<Purchase, Long> {}

    /** Its key is MongoDB's own, and known only by its name. */
    static class Customer {
        String id;

        @GeneratedSequence("order")
        String customerNo;
    }

    static class Invoice {
        @Id
        String code = "own";

        @GeneratedSequence("order")
        String invoiceNo;

        @Version
        Long version;

        @DBRef(lazy = true)
        Customer customer;
    }

    record Ticket(String id, @GeneratedSequence("order") String ticketNo) implements Persistable<String> {

        @Override
        public String getId() {
            return id;
        }

        @Override
        public boolean isNew() {
            return ticketNo == null;
        }
    }

    record Delivery(String id, @Unwrapped.Nullable Parcel parcel, Map<String, Line> lines) {}

    record Parcel(@GeneratedSequence("order") String parcelNo) {}

    record Audited(
            @GeneratedSequence("key") Long id, @CreatedDate Instant created) {}

    record Slow(@GeneratedSequence("slow") Long id) {}
}
