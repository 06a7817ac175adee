package dev.idstarter.harness;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** An empty store, the nodes that a test starts on it, and an operator's view of its segment counters. */
public abstract class Backend implements AutoCloseable {

    private final Queue<Node> nodes = new ConcurrentLinkedQueue<>();

    /** A node on this store. It is closed with the backend. */
    public final Node.Builder node() {
        return wire(Node.builder(nodes::add));
    }

    protected abstract Node.Builder wire(Node.Builder node);

    /** The value of the counter {@code tag} or {@code tag@20180730}; null if there is none. */
    public abstract Long counter(String name);

    /** Sets a counter, creating it if need be. */
    public abstract void setCounter(String name, long value);

    public abstract void deleteCounter(String name);

    /** A field of the tag's state record; null if it or the record is missing. */
    public abstract String state(String tag, String field);

    public abstract void setState(String tag, String field, Object value);

    public abstract void deleteState(String tag);

    /** Runs the commands in a stopped tag's message, with {@code n} for N. */
    public final void resume(String message, long n) {
        awaitMarks();
        runSteps(message, n);
    }

    protected abstract void runSteps(String message, long n);

    /** Waits until every node has told the store of the losses that it has witnessed. */
    public final void awaitMarks() {
        nodes.forEach(Node::awaitMarks);
    }

    @Override
    public void close() {
        nodes.forEach(Node::close);
    }
}
