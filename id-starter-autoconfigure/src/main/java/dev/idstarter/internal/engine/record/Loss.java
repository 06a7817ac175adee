package dev.idstarter.internal.engine.record;

/**
 * A counter or record that is missing or lower than it was.
 *
 * @param mark the least stop mark that it calls for
 * @param witnessed whether this node has seen a higher number itself. Only then does it stop the other nodes
 * @param what completes "The tag is stopped: ...", with the value that was found; empty if there is nothing to add
 */
public record Loss(StopMark mark, boolean witnessed, String what) {}
