package dev.idstarter.internal.remote;

/** No server has given a usable reply. The message says what came back instead, and never holds a credential. */
final class NoReplyException extends RuntimeException {

    private static final long serialVersionUID = 1L;

    /** Whether the reply shows a mistake in the set-up, so that start-up need not try again. */
    final boolean lasting;

    NoReplyException(String message, boolean lasting) {
        super(message, null, false, false);
        this.lasting = lasting;
    }

    /** What came back, as sentences. */
    String what() {
        return String.valueOf(getMessage());
    }
}
