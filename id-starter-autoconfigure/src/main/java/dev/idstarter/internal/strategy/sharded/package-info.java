/** The sharded-step strategy. Internal: not offered to applications, and free to change in any release. */
@NullMarked
package dev.idstarter.internal.strategy.sharded;

import org.jspecify.annotations.NullMarked;
