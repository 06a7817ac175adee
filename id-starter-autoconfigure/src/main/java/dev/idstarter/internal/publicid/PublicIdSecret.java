package dev.idstarter.internal.publicid;

import dev.idstarter.internal.SetupException;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;

/** Reads and checks the secret. No message here may hold any of it. */
public final class PublicIdSecret {

    private static final String PROPERTY = "id-starter.public-id-key";
    private static final int SHORTEST = 32;
    private static final String FIX = "Set " + PROPERTY + " to a secret of at least " + SHORTEST
            + " random characters, and keep it for good. Make one with: openssl rand -base64 32";

    private PublicIdSecret() {}

    /** Null if the property is not set. */
    public static @Nullable String read(Environment environment) {
        Object value = Binder.get(environment).bind(PROPERTY, Object.class).orElse(null);
        if (value == null) {
            return null;
        }
        if (!(value instanceof CharSequence)) {
            throw new SetupException("YAML has not read the value of " + PROPERTY + " as text.", "Put it in quotes.");
        }
        String secret = value.toString();
        if (secret.contains("${")) {
            throw new SetupException(
                    PROPERTY + " holds an unresolved placeholder.",
                    "Define the variable or property that it names, as a secret of at least " + SHORTEST
                            + " random characters.");
        }
        if (secret.codePointCount(0, secret.length()) < SHORTEST) {
            throw new SetupException(PROPERTY + " is too short.", FIX);
        }
        return secret;
    }

    /** The refusal for a bean or an annotation that is used without the property. */
    public static SetupException missing(String user) {
        return new SetupException(user + " needs a secret, but " + PROPERTY + " is not set.", FIX);
    }
}
