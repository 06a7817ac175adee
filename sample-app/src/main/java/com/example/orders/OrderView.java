package com.example.orders;

import org.jspecify.annotations.Nullable;

/** An order in a reply. The key goes out as a string, since JavaScript rounds numbers above 2^53. */
record OrderView(
        String id,
        String orderNo,
        @Nullable String trackingCode,
        String item,
        @Nullable String requestKey,
        @Nullable String shop,
        @Nullable String invoiceNo) {}
