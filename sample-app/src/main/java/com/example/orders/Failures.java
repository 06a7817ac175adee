package com.example.orders;

import static org.springframework.http.HttpStatus.CONFLICT;
import static org.springframework.http.HttpStatus.LOCKED;
import static org.springframework.http.HttpStatus.SERVICE_UNAVAILABLE;

import dev.idstarter.CounterRewoundException;
import dev.idstarter.SequenceExhaustedException;
import dev.idstarter.StoreUnavailableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.ProblemDetail;
import org.springframework.transaction.TransactionException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Tells the caller why a request failed. A message that may hold SQL goes only to the log. */
@RestControllerAdvice
class Failures {

    private static final Logger log = LoggerFactory.getLogger(Failures.class);

    @ExceptionHandler
    ProblemDetail exhausted(SequenceExhaustedException failure) {
        return ProblemDetail.forStatusAndDetail(CONFLICT, failure.getMessage());
    }

    @ExceptionHandler(CounterRewoundException.class)
    ProblemDetail stopped() {
        return ProblemDetail.forStatusAndDetail(
                LOCKED, "A counter was set back, so IDs could repeat. The server's log says how to resume its tag.");
    }

    @ExceptionHandler({ConcurrencyFailureException.class, DataIntegrityViolationException.class})
    ProblemDetail collided(RuntimeException failure) {
        log.warn("A request collided with another: {}", failure.toString());
        return ProblemDetail.forStatusAndDetail(CONFLICT, "Another request got in the way. Try again.");
    }

    @ExceptionHandler({StoreUnavailableException.class, DataAccessException.class, TransactionException.class})
    ProblemDetail databaseFailed(RuntimeException failure) {
        log.warn("The database failed a request: {}", failure.toString());
        return ProblemDetail.forStatusAndDetail(
                SERVICE_UNAVAILABLE, "The database is unavailable. The server's log has the cause.");
    }
}
