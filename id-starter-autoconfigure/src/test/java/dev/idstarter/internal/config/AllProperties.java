package dev.idstarter.internal.config;

import java.util.Set;

/** The names of the properties, for tests in other packages. */
public final class AllProperties {

    public static final Set<String> SHARED = PropertyNames.SHARED.names();
    public static final Set<String> OF_TAG = PropertyNames.OF_TAG.names();

    private AllProperties() {}
}
