package dev.idstarter.autoconfigure;

import dev.idstarter.PublicIds;
import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.publicid.PublicIdSecret;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Names the missing secret, where Boot's own analyzer would advise to define a {@code PublicIds} bean. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class MissingPublicIdsFailureAnalyzer extends AbstractFailureAnalyzer<NoSuchBeanDefinitionException> {

    @Override
    protected @Nullable FailureAnalysis analyze(Throwable rootFailure, NoSuchBeanDefinitionException cause) {
        if (cause.getBeanType() != PublicIds.class || cause.getNumberOfBeansFound() > 0) {
            return null;
        }
        SetupException missing = PublicIdSecret.missing("The bean PublicIds");
        return new FailureAnalysis(missing.problem(), missing.fix(), cause);
    }
}
