/** Reads the application's own tables for the data check, by plain SQL, which no filter of a framework narrows. */
@NullMarked
package dev.idstarter.internal.columns;

import org.jspecify.annotations.NullMarked;
