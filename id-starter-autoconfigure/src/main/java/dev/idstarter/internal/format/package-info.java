/** Templates, periods, codes and parsing. Internal: not offered to applications, and free to change in any release. */
@NullMarked
package dev.idstarter.internal.format;

import org.jspecify.annotations.NullMarked;
