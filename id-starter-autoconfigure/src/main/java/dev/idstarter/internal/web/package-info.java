/** The HTTP routes. Internal: not offered to applications, and free to change in any release. */
@NullMarked
package dev.idstarter.internal.web;

import org.jspecify.annotations.NullMarked;
