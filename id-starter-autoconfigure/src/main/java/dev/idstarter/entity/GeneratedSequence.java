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
 * Fills a key or an ordinary column with a tag's next ID when its entity is inserted by Hibernate, MyBatis, MyBatis-Plus,
 * or Spring Data JDBC, R2DBC or MongoDB. Only the framework in use has to be on the classpath.
 *
 * <p>The field or getter is a {@code String}, a {@code Long} or {@code long}, or an {@code Integer} or {@code int} while
 * the IDs fit. Null, zero and the empty string count as unset. Any other value is kept, and uses no ID.
 *
 * <p>A gapless tag's number is taken out of the entity again if the transaction rolls back, and the transaction can't
 * commit unless the entity's row was inserted. R2DBC and MongoDB have no such transaction, and refuse a gapless tag.
 */
@Target({ElementType.FIELD, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Documented
@IdGeneratorType(SequenceGenerator.class)
@ValueGenerationType(generatedBy = SequenceGenerator.class)
public @interface GeneratedSequence {

    /** The tag, as it is written under {@code id-starter.tags}. */
    String value();

    /**
     * For a series with a scope: the entity's property for each part, in the tag's order. A path such as
     * {@code tenant.id} must end in a {@code String}, a whole number, a {@code UUID} or an enum, and not be null.
     */
    String[] scope() default {};

    /**
     * For a series: the property that holds the document's date, which must not be null. Without it, the date is today.
     * A {@code LocalDate} or {@code LocalDateTime} counts as it is. An {@code Instant}, {@code OffsetDateTime} or
     * {@code ZonedDateTime} is read in the tag's zone.
     */
    String date() default "";

    /** For a draft: an insert leaves the member unset, and {@link dev.idstarter.IdGenerators#assign} fills it later. */
    boolean deferred() default false;
}
