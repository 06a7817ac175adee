package dev.idstarter.entity;

import dev.idstarter.internal.hibernate.SequenceGenerator;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.hibernate.annotations.IdGeneratorType;
import org.hibernate.annotations.ValueGenerationType;

/**
 * Fills a key or an ordinary column with a tag's next ID when its entity is inserted by Hibernate, MyBatis, MyBatis-Plus
 * or Spring Data JDBC. Only the framework in use has to be on the classpath.
 *
 * <p>The field or getter is a {@code String}, a {@code Long} or {@code long}, or an {@code Integer} or {@code int} while
 * the IDs fit. Null, zero and the empty string count as unset. Any other value is kept, and uses no ID.
 */
@Target({ElementType.FIELD, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@IdGeneratorType(SequenceGenerator.class)
@ValueGenerationType(generatedBy = SequenceGenerator.class)
public @interface GeneratedSequence {

    /** The tag, as it is written under {@code id-starter.tags}. */
    String value();
}
