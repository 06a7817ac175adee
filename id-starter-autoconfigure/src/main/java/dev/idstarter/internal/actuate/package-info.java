/** Meters, health and the actuator endpoint. Internal: not offered to applications, and free to change in any release. */
@NullMarked
package dev.idstarter.internal.actuate;

import org.jspecify.annotations.NullMarked;
