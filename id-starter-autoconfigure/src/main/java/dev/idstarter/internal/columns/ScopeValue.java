package dev.idstarter.internal.columns;

import dev.idstarter.internal.columns.MappedColumn.ScopeField;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Converts between one part of a scope, which is text, and its column.
 *
 * @param numeric whether the column holds a number, which for an enum is its ordinal
 * @param binary whether it holds bytes
 */
record ScopeValue(ScopeField field, boolean numeric, boolean binary) {

    private List<String> constants() {
        return Stream.of(field.type().getEnumConstants())
                .map(constant -> ((Enum<?>) constant).name())
                .toList();
    }

    /** Null if the column can't hold this value, so that no row has it. */
    @Nullable
    Object stored(String value) {
        if (field.type().isEnum()) {
            int ordinal = constants().indexOf(value);
            return ordinal < 0 ? null : numeric ? (Object) ordinal : new Queries.Untyped(value);
        }
        if (field.type() == UUID.class) {
            if (!value.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
                return null;
            }
            return binary ? HexFormat.of().parseHex(value.replace("-", "")) : new Queries.Untyped(value);
        }
        if (!numeric) {
            return new Queries.Untyped(value);
        }
        // As a decimal, the value would keep PostgreSQL from using the index of an integer column.
        return value.matches("-?[0-9]{1,18}")
                ? (Object) Long.valueOf(value)
                : value.matches("-?[0-9]+") ? new BigDecimal(value) : null;
    }

    @Nullable
    String read(ResultSet row, int column) throws SQLException {
        if (field.type() == UUID.class && binary) {
            byte[] stored = row.getBytes(column);
            ByteBuffer bytes = stored == null ? null : ByteBuffer.wrap(Arrays.copyOf(stored, 16));
            return bytes == null ? null : new UUID(bytes.getLong(), bytes.getLong()).toString();
        }
        String text = Queries.text(row, column);
        if (text != null && numeric && field.type().isEnum()) {
            int ordinal = row.getInt(column);
            return ordinal >= 0 && ordinal < constants().size() ? constants().get(ordinal) : null;
        }
        return text;
    }
}
