package dev.idstarter.internal.jdbc.connection;

import java.sql.SQLException;
import org.springframework.jdbc.BadSqlGrammarException;

/** Spring calls a missing table or right "bad SQL grammar", and leaves out what the server said. This says it. */
final class RefusedStatementException extends BadSqlGrammarException {

    private static final long serialVersionUID = 1L;

    RefusedStatementException(String sql, SQLException reason) {
        super("", sql, reason);
    }

    @Override
    public String getMessage() {
        return getMostSpecificCause().getMessage() + " [" + getSql() + "]";
    }
}
