/** Internal, not offered to applications: the binding to Hibernate 6.6 and 7. */
@NullMarked
package dev.idstarter.internal.hibernate;

import org.jspecify.annotations.NullMarked;
