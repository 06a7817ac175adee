package dev.idstarter.internal.web;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.IdGenerationException;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.StoreUnavailableException;
import dev.idstarter.UnknownTagException;
import dev.idstarter.internal.NotANumberException;
import dev.idstarter.internal.Text;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;

/** Why a request gets no ID, in words for the caller. A failure's own message may hold SQL, so it is never used. */
final class HttpRefusal extends RuntimeException {

    private static final long serialVersionUID = 1L;
    private static final Log log = LogFactory.getLog(HttpRefusal.class);
    private static final String RETRY_AFTER_SECONDS = "3";

    private final HttpStatus status;

    HttpRefusal(HttpStatus status, String detail) {
        super(detail, null, false, false);
        this.status = status;
    }

    static HttpRefusal of(String tag, IdGenerationException failure) {
        String name = Text.quote(tag);
        if (failure instanceof UnknownTagException) {
            return new HttpRefusal(HttpStatus.NOT_FOUND, "There is no tag " + name + ".");
        }
        if (failure instanceof NotANumberException) {
            return new HttpRefusal(
                    HttpStatus.BAD_REQUEST,
                    "The IDs of tag " + name + " are not 64-bit numbers. Use /sequence/getSequence.");
        }
        if (failure instanceof StoreUnavailableException) {
            return new HttpRefusal(
                    HttpStatus.SERVICE_UNAVAILABLE, "The store of tag " + name + " is unavailable. Try again shortly.");
        }
        if (failure instanceof SequenceExhaustedException) {
            return new HttpRefusal(
                    HttpStatus.CONFLICT,
                    "Tag " + name + " has too few numbers left for this request."
                            + " Ask for fewer, or wait for the next period if the tag resets.");
        }
        if (failure instanceof CounterRewoundException) {
            return new HttpRefusal(HttpStatus.LOCKED, "Tag " + name + " is stopped until an operator resumes it.");
        }
        // The engine has logged each of the failures above once, but nothing has logged this failure.
        log.error("Tag " + name + " issued no ID to an HTTP caller.", failure);
        return new HttpRefusal(
                HttpStatus.INTERNAL_SERVER_ERROR, "Tag " + name + " issued no ID. The server's log has the cause.");
    }

    ResponseEntity<ProblemDetail> reply() {
        ResponseEntity.BodyBuilder reply =
                ResponseEntity.status(status).contentType(MediaType.APPLICATION_PROBLEM_JSON);
        if (status == HttpStatus.SERVICE_UNAVAILABLE) {
            reply.header(HttpHeaders.RETRY_AFTER, RETRY_AFTER_SECONDS);
        }
        return reply.body(ProblemDetail.forStatusAndDetail(status, getMessage()));
    }
}
