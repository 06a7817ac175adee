package dev.idstarter.internal.engine;

import dev.idstarter.internal.format.IdFormat;
import org.jspecify.annotations.Nullable;

/**
 * Opens one tag in two steps, so that a refused tag is found before any other tag has written. Both steps run on a store
 * thread and are safe to repeat.
 */
public interface Opener {

    /** Checks the settings against the store without writing, and returns the format that they give together. */
    IdFormat survey();

    /** Creates or adopts the tag and raises its counter to the floor. The issuer is idle until {@code warmUp}. */
    Issuer open(@Nullable Floor floor);
}
