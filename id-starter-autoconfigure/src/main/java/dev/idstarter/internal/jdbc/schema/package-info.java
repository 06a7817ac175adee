/** The tables as the database describes them, and the checks on a team's own tables. */
@NullMarked
package dev.idstarter.internal.jdbc.schema;

import org.jspecify.annotations.NullMarked;
