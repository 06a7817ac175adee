package com.example.orders;

import dev.idstarter.web.PublicId;
import org.jspecify.annotations.Nullable;

/** An order in a reply. The key goes out as a public ID, which hides it and needs no column. */
record OrderView(
        @PublicId("ord") long id,
        String orderNo,
        @Nullable String trackingCode,
        String item,
        @Nullable String requestKey,
        @Nullable String shop,
        @Nullable String invoiceNo) {}
