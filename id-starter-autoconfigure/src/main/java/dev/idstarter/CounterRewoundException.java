package dev.idstarter;

/** The store has lost a counter or set it back, so the tag is stopped until an operator resumes it. */
public class CounterRewoundException extends IdGenerationException {

    private static final long serialVersionUID = 1L;

    public CounterRewoundException(String message) {
        super(message);
    }
}
