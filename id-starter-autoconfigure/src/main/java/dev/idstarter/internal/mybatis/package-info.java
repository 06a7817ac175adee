/** Internal, not offered to applications: the binding to MyBatis and MyBatis-Plus. */
@NullMarked
package dev.idstarter.internal.mybatis;

import org.jspecify.annotations.NullMarked;
