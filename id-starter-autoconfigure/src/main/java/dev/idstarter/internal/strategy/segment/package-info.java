/** The segment strategy. Internal: not offered to applications, and free to change in any release. */
@NullMarked
package dev.idstarter.internal.strategy.segment;

import org.jspecify.annotations.NullMarked;
