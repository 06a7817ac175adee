package dev.idstarter.internal;

import dev.idstarter.IdGenerationException;
import org.jspecify.annotations.Nullable;

/** A configuration, table or annotation is refused. Start-up reports the problem and the fix without a stack trace. */
public final class SetupException extends IdGenerationException {

    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String fix;

    public SetupException(String problem, String fix) {
        this(problem, fix, null);
    }

    public SetupException(String problem, String fix, @Nullable Throwable cause) {
        super(problem + " " + fix, cause);
        this.problem = problem;
        this.fix = fix;
    }

    public String problem() {
        return problem;
    }

    public String fix() {
        return fix;
    }
}
