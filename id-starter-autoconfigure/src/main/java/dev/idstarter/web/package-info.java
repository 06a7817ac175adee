/** The annotation that shows keys as public IDs in JSON and in requests. */
@NullMarked
package dev.idstarter.web;

import org.jspecify.annotations.NullMarked;
