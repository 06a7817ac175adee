package dev.idstarter.internal.registry;

import java.util.function.UnaryOperator;

/** Holds an application's registry, and can close and open it as a restart of the process would. */
public interface RegistryOwner extends AutoCloseable {

    /** The latest registry, which may be closed. */
    Registry registry();

    /** Closes the registry unless it is closed, and opens a new one. The former issuers stay closed.
     *
     * @param settings is given each configured tag
     */
    void reopen(UnaryOperator<TagSpec> settings);

    @Override
    void close();
}
