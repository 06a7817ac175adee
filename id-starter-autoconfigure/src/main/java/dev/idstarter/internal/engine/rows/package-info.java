/** Finds a tag's IDs in the application's own rows, which are a second witness beside its counter. */
@NullMarked
package dev.idstarter.internal.engine.rows;

import org.jspecify.annotations.NullMarked;
