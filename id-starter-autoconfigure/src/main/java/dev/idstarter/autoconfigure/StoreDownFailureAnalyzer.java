package dev.idstarter.autoconfigure;

import dev.idstarter.StoreUnavailableException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Reports a start-up that has given up on its store. It comes first, since Boot's own analyzers match some causes. */
@Order(Ordered.HIGHEST_PRECEDENCE)
final class StoreDownFailureAnalyzer extends AbstractFailureAnalyzer<StoreUnavailableException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, StoreUnavailableException cause) {
        return new FailureAnalysis(
                cause.getMessage(),
                "Check that the store is up, and its address and credentials. To keep trying for longer, raise"
                        + " id-starter.startup-timeout.",
                cause);
    }
}
