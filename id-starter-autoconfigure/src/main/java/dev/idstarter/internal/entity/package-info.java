/** Internal, not offered to applications: the reflection that the persistence integrations share. */
@NullMarked
package dev.idstarter.internal.entity;

import org.jspecify.annotations.NullMarked;
