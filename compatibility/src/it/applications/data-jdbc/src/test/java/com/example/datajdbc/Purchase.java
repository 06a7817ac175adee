package com.example.datajdbc;

import dev.idstarter.entity.GeneratedSequence;
import java.util.List;
import org.springframework.data.annotation.Id;
import org.springframework.data.relational.core.mapping.Embedded;

record Purchase(
        @Id @GeneratedSequence("key") Long id,
        @GeneratedSequence("order") String orderNo,
        String item,
        @Embedded.Nullable Parcel parcel,
        List<Line> lines) {

    record Line(@Id @GeneratedSequence("key") Long id) {}

    record Parcel(@GeneratedSequence("order") String parcelNo) {}

    static Purchase of(Long id, String orderNo, Line... lines) {
        return new Purchase(id, orderNo, "tea", null, List.of(lines));
    }
}
