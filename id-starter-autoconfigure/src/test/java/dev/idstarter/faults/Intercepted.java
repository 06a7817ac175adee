package dev.idstarter.faults;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.AbstractDataSource;

/** Data sources that are no pool of a known kind, and let a test see or fail what passes through them. */
final class Intercepted {

    private Intercepted() {}

    /** Shows the hook each statement before it is prepared, and each commit as {@code COMMIT}. */
    static DataSource statements(DataSource target, Consumer<String> hook) {
        return new AbstractDataSource() {
            @Override
            public Connection getConnection() throws SQLException {
                return before(Connection.class, target.getConnection(), (method, args) -> {
                    if (method.equals("prepareStatement") || method.equals("commit")) {
                        hook.accept(args == null ? "COMMIT" : (String) args[0]);
                    }
                });
            }

            @Override
            public Connection getConnection(String user, String password) throws SQLException {
                return getConnection();
            }
        };
    }

    static <T> T before(Class<T> type, T target, BiConsumer<String, Object[]> hook) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            hook.accept(method.getName(), args);
            try {
                return method.invoke(target, args);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }));
    }
}
