/** The API: generators of unique IDs, one per tag, and what they throw. */
@NullMarked
package dev.idstarter;

import org.jspecify.annotations.NullMarked;
