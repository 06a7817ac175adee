/** For an application's tests: stand-ins for tags, and a reset of real ones. No property selects either. */
@NullMarked
package dev.idstarter.test;

import org.jspecify.annotations.NullMarked;
