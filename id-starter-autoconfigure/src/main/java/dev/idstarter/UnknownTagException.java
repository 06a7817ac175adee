package dev.idstarter;

/** No tag has the name that was asked for. */
public class UnknownTagException extends IdGenerationException {

    private static final long serialVersionUID = 1L;

    public UnknownTagException(String message) {
        super(message);
    }
}
