/** The Redis store. Internal: not offered to applications, and free to change in any release. */
@NullMarked
package dev.idstarter.internal.redis;

import org.jspecify.annotations.NullMarked;
