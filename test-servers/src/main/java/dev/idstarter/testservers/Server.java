package dev.idstarter.testservers;

/** A server that a test can break. Closing it ends its processes and deletes its data, as does the JVM's exit. */
public interface Server extends AutoCloseable {

    /** Suspends every process with SIGSTOP: connections stay open and nothing answers. */
    void freeze();

    void thaw();

    /** Ends every process with SIGKILL and keeps the data. */
    void kill();

    /** Kills the server if it runs, starts it on the same port and data, and waits until it answers. */
    void restart();

    @Override
    void close();
}
