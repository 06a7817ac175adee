package dev.idstarter.internal.engine.store;

/** The highest number that a counter's column can hold, and what to do when that is too low. */
public record Ceiling(long highest, String remedy) {

    public static final Ceiling NONE = new Ceiling(Long.MAX_VALUE, "");
}
