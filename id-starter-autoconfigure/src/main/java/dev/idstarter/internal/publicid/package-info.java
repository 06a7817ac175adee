/** Public IDs: their algorithm, and {@code @PublicId} in Jackson and in Spring's data binding. */
@NullMarked
package dev.idstarter.internal.publicid;

import org.jspecify.annotations.NullMarked;
