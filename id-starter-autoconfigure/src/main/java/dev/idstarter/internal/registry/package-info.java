/** Opens, finds, moves, resumes and closes tags, whatever their strategy and store. Internal: not offered to applications, and free to change in any release. */
@NullMarked
package dev.idstarter.internal.registry;

import org.jspecify.annotations.NullMarked;
