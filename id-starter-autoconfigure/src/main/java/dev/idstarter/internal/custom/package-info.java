/** An application's own source of segments, as a store. Internal: not offered to applications, and free to change in any release. */
@NullMarked
package dev.idstarter.internal.custom;

import org.jspecify.annotations.NullMarked;
