package dev.idstarter.internal.publicid;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a mapper fail at a {@code @PublicId} unless it has the starter's module. The JVM skips the annotations of a Jackson
 * that is absent. They are not on {@code @PublicId} itself, where javac's {@code -Xlint} would warn users of those.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.ANNOTATION_TYPE)
@JacksonAnnotationsInside
@com.fasterxml.jackson.databind.annotation.JsonSerialize(using = Jackson2PublicIds.RefusingSerializer.class)
@com.fasterxml.jackson.databind.annotation.JsonDeserialize(using = Jackson2PublicIds.RefusingDeserializer.class)
@tools.jackson.databind.annotation.JsonSerialize(using = Jackson3PublicIds.RefusingSerializer.class)
@tools.jackson.databind.annotation.JsonDeserialize(using = Jackson3PublicIds.RefusingDeserializer.class)
public @interface RefusedWithoutModule {}
