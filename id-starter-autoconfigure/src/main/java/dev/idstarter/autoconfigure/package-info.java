/** Properties, conditions and bean registration. Applications use the properties, not these classes. */
@NullMarked
package dev.idstarter.autoconfigure;

import org.jspecify.annotations.NullMarked;
