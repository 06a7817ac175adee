package dev.idstarter.simulation;

/** A history has broken one of the two promises. Faults of one kind probably have one cause, and shrinking keeps the kind. */
final class Fault extends RuntimeException {

    private static final long serialVersionUID = 1L;

    final String kind;

    Fault(String kind, String detail) {
        super(detail, null, false, false);
        this.kind = kind;
    }

    /** Its kind is the message without its names and numbers. */
    static Fault ofAdvice(String trouble, String message) {
        String general = message.replaceAll("'[^' ]*'|id-starter\\.tags\\.[\\w-]+|jdbc|redis|\\S*[\\d{]\\S*", "_");
        return new Fault(
                trouble + ": " + general.substring(0, Math.min(130, general.length())), trouble + ": " + message);
    }
}
