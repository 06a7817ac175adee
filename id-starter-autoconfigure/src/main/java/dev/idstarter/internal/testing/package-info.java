/** Internal, not offered to applications: {@code @ResetIds}. Only Spring's test framework loads these classes. */
@NullMarked
package dev.idstarter.internal.testing;

import org.jspecify.annotations.NullMarked;
