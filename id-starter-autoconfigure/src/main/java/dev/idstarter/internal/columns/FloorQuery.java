package dev.idstarter.internal.columns;

import static dev.idstarter.internal.Text.property;
import static dev.idstarter.internal.Text.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idstarter.internal.SetupException;
import dev.idstarter.internal.engine.rows.IdColumn;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.jdbc.core.namedparam.MapSqlParameterSource;
import org.springframework.jdbc.core.namedparam.NamedParameterUtils;
import org.springframework.jdbc.core.namedparam.ParsedSql;
import org.springframework.jdbc.support.JdbcUtils;

/**
 * A tag's {@code floor-query}, on the application's data source.
 *
 * @param scope the names of the scope's parts, which the query may have as parameters
 */
public record FloorQuery(String tag, DataSource source, String sql, List<String> scope) implements IdColumn {

    /** The one value that the query selects; null for NULL or no row. */
    public @Nullable Object value(Duration limit) {
        List<@Nullable Object> values = new ArrayList<>();
        try {
            Queries.run(source, sql, List.of(), 2, System.nanoTime() + limit.toNanos(), row -> {
                if (row.getMetaData().getColumnCount() != 1) {
                    throw new SQLException(
                            "its column count is " + row.getMetaData().getColumnCount());
                }
                values.add(JdbcUtils.getResultSetValue(row, 1));
            });
        } catch (SQLException e) {
            throw failed(e);
        }
        if (values.size() > 1) {
            throw new SetupException(
                    "The floor query of tag " + quote(tag) + " returned several rows.", howToCorrect());
        }
        Object value = values.isEmpty() ? null : values.get(0);
        return value instanceof byte[] binary ? new String(binary, UTF_8) : value;
    }

    @Override
    public String name() {
        return "the result of its floor query";
    }

    @Override
    public Facts facts() {
        return new Facts(false, false, Access.BY_HAND, null, Collections.nCopies(scope.size(), true));
    }

    @Override
    public void read(Selection selection, long deadline, Consumer<Row> reader) {
        MapSqlParameterSource values = new MapSqlParameterSource();
        for (int i = 0; i < scope.size(); i++) {
            values.addValue(scope.get(i), selection.scope().get(i));
        }
        ParsedSql parsed = NamedParameterUtils.parseSqlStatement(sql);
        try {
            List<Object> arguments = Stream.of(NamedParameterUtils.buildValueArray(parsed, values, null))
                    .<Object>map(value -> new Queries.Untyped(String.valueOf(value)))
                    .toList();
            Queries.run(
                    source,
                    NamedParameterUtils.substituteNamedParameters(parsed, values),
                    arguments,
                    0,
                    deadline,
                    row -> {
                        String value = Queries.text(row, 1);
                        if (value != null) {
                            reader.accept(new Row(value, new ArrayList<>(selection.scope())));
                        }
                    });
        } catch (SQLException | InvalidDataAccessApiUsageException e) {
            throw failed(e);
        }
    }

    private SetupException failed(Exception cause) {
        return new SetupException(
                "The floor query of tag " + quote(tag) + " failed: " + quote(String.valueOf(cause.getMessage())) + ".",
                cause instanceof SQLTimeoutException
                        ? "Let " + property(tag, "floor-query") + " use an index, or raise id-starter.startup-timeout."
                        : howToCorrect(),
                cause);
    }

    private String howToCorrect() {
        return "Correct " + property(tag, "floor-query")
                + " to select one value, such as: select max(order_no) from orders"
                + (scope.isEmpty() ? "" : " where " + scope.get(0) + " = :" + scope.get(0)) + ".";
    }
}
