/** Dense numbers from one row per scope and period. Internal: not offered to applications, and free to change in any release. */
@NullMarked
package dev.idstarter.internal.strategy.series;

import org.jspecify.annotations.NullMarked;
