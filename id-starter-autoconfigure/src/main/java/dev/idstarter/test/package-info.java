/** Stand-ins for an application's unit tests. No property selects them, and nothing else in the starter uses them. */
@NullMarked
package dev.idstarter.test;

import org.jspecify.annotations.NullMarked;
