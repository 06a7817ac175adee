package dev.idstarter;

/** The numbers left in the period, the width or the counter's column are too few for the call. */
public class SequenceExhaustedException extends IdGenerationException {

    private static final long serialVersionUID = 1L;

    public SequenceExhaustedException(String message) {
        super(message);
    }
}
