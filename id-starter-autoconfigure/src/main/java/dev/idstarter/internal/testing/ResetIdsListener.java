package dev.idstarter.internal.testing;

import dev.idstarter.internal.registry.RegistryOwner;
import dev.idstarter.test.ResetIds;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Consumer;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.annotation.DirtiesContext.HierarchyMode;
import org.springframework.test.context.TestContext;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.support.AbstractTestExecutionListener;

/**
 * Resets the tags around each test that has {@link ResetIds}.
 *
 * <p>Spring keeps the contexts of other test classes running, and they may use the same store. They would take a reset for a
 * rewind, and stop the tag for everyone. So their checks are paused at a reset, and they start again when they are next needed.
 */
final class ResetIdsListener extends AbstractTestExecutionListener {

    /** The contexts of tests without the annotation, and whether a reset has happened since they started. */
    private static final Map<ApplicationContext, Boolean> OTHERS = Collections.synchronizedMap(new WeakHashMap<>());

    /** After the injection, and before the test's transaction and {@code @Sql}, whose locks a reset would wait for. */
    @Override
    public int getOrder() {
        return 3_500;
    }

    @Override
    public void beforeTestClass(TestContext test) {
        if (OTHERS.containsValue(true)
                && test.hasApplicationContext()
                && OTHERS.remove(test.getApplicationContext(), true)) {
            test.markApplicationContextDirty(HierarchyMode.EXHAUSTIVE);
        }
    }

    @Override
    public void beforeTestMethod(TestContext test) {
        if (isAnnotated(test)) {
            OTHERS.replaceAll((context, outdated) -> {
                if (!outdated && context instanceof ConfigurableApplicationContext running && running.isActive()) {
                    context.getBeanProvider(RegistryOwner.class)
                            .forEach(owner -> owner.registry().suspend());
                }
                return true;
            });
            forEachLevel(test, ResettableTags::reset);
        } else if (test.hasApplicationContext()
                && test.getApplicationContext().getBeanProvider(RegistryOwner.class).stream()
                        .findAny()
                        .isPresent()) {
            OTHERS.putIfAbsent(test.getApplicationContext(), false);
        }
    }

    @Override
    public void beforeTestExecution(TestContext test) {
        forEachLevel(test, ResettableTags::beginTest);
    }

    @Override
    public void afterTestExecution(TestContext test) {
        forEachLevel(test, ResettableTags::endTest);
    }

    @Override
    public void afterTestMethod(TestContext test) {
        forEachLevel(test, ResettableTags::close);
    }

    private static boolean isAnnotated(TestContext test) {
        return TestContextAnnotationUtils.hasAnnotation(test.getTestClass(), ResetIds.class);
    }

    /** A slice may have no tags, and a hierarchy may have them in a parent. */
    private static void forEachLevel(TestContext test, Consumer<ResettableTags> action) {
        ApplicationContext context =
                isAnnotated(test) && test.hasApplicationContext() ? test.getApplicationContext() : null;
        for (; context != null; context = context.getParent()) {
            if (context.containsLocalBean(ResettableTags.NAME)
                    && context.getBeanNamesForType(RegistryOwner.class).length > 0) {
                action.accept(context.getBean(ResettableTags.NAME, ResettableTags.class));
            }
        }
    }
}
