/** The annotation that gives entities their IDs. */
@NullMarked
package dev.idstarter.entity;

import org.jspecify.annotations.NullMarked;
