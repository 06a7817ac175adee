package dev.idstarter.test;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * On a Spring test class: each test begins with every tag at its {@code start}, or above the rows that remain in its
 * annotated columns. The test may truncate all tables in {@code @Sql} or {@code @BeforeEach}, or none.
 *
 * <p>This deletes the configured tags' counters from SQL and Redis, so the test must have stores of its own. A tag on a
 * {@code custom} or {@code remote} store only drops the numbers that it holds. Outside Spring's test framework the annotation
 * does nothing.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Documented
@Inherited
public @interface ResetIds {}
