package dev.idstarter.autoconfigure;

import dev.idstarter.internal.config.IdStarterProperties;
import dev.idstarter.internal.config.TagProperties;
import dev.idstarter.internal.hibernate.HqlInsertCheck;
import dev.idstarter.internal.hibernate.SequenceGenerator;
import dev.idstarter.internal.hibernate.SequenceIntegrator;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.util.ClassUtils;

/** The scripts, the records that properties are bound to, and the classes that Hibernate instantiates by name. */
final class IdStarterRuntimeHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        hints.resources()
                .registerPattern("dev/idstarter/jdbc/*.sql")
                .registerPattern("dev/idstarter/internal/jdbc/*.sql")
                .registerPattern("dev/idstarter/internal/redis/*.lua");
        new BindingReflectionHintsRegistrar()
                .registerReflectionHints(hints.reflection(), IdStarterProperties.class, TagProperties.class);
        if (ClassUtils.isPresent("org.hibernate.SessionFactory", classLoader)) {
            hints.reflection()
                    .registerType(SequenceGenerator.class, MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS)
                    .registerType(HqlInsertCheck.class, MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS)
                    .registerType(SequenceIntegrator.class, MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS);
        }
    }
}
