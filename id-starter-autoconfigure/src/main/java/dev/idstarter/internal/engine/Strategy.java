package dev.idstarter.internal.engine;

/** How a tag's numbers are taken from the store. */
public enum Strategy {
    SEGMENT,
    SHARDED_STEP
}
