package dev.idstarter.web;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import dev.idstarter.internal.publicid.RefusedWithoutModule;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Shows a key as its {@linkplain dev.idstarter.PublicIds public ID}, and takes only that ID in its place. It applies to
 * a property in JSON or in a form, and to a controller's path variable, request parameter, header or cookie. A bad ID
 * in a request is status 400.
 *
 * <p>The type is {@code long} or {@code Long}, or a collection, array or {@code Optional} of them.
 *
 * <p>A Jackson mapper without the bean {@code idStarterJacksonModule}, or {@code idStarterJackson2Module} for Jackson
 * 2, throws when it meets such a property.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER})
@JacksonAnnotationsInside
@RefusedWithoutModule
public @interface PublicId {

    /** The kind, with which each ID begins: 1 to 16 lower-case letters, such as {@code cus}. */
    String value();
}
