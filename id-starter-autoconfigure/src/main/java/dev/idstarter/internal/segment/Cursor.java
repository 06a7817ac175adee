package dev.idstarter.internal.segment;

import java.util.concurrent.atomic.AtomicLong;

/** Keeps a subclass's fields off the cache line that all callers write. The JVM lays out superclass fields first. */
@SuppressWarnings("unused")
abstract class Cursor extends AtomicLong {

    private static final long serialVersionUID = 1L;

    private long pad1;
    private long pad2;
    private long pad3;
    private long pad4;
    private long pad5;
    private long pad6;
    private long pad7;
}
