/** What every store offers, and the threads on which the starter talks to one. */
@NullMarked
package dev.idstarter.internal.engine.store;

import org.jspecify.annotations.NullMarked;
