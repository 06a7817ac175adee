/** Internal, not offered to applications: the binding to Spring Data JDBC, R2DBC and MongoDB. */
@NullMarked
package dev.idstarter.internal.springdata;

import org.jspecify.annotations.NullMarked;
