/** Keys made of time, a worker number and a sequence. Internal: not offered to applications, and free to change in any release. */
@NullMarked
package dev.idstarter.internal.strategy.snowflake;

import org.jspecify.annotations.NullMarked;
