package dev.idstarter.internal.publicid;

import static dev.idstarter.internal.Text.quote;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.idstarter.PublicIds;
import dev.idstarter.internal.format.Alphabet;
import dev.idstarter.internal.format.Damm;
import dev.idstarter.internal.format.Scrambler;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * The algorithm of docs/stored-format.md. Published IDs depend on every detail, so none may ever change.
 *
 * <p>A buffer belongs to one thread. A {@code Kind} is immutable, and threads that race to make one make equal ones.
 */
public final class ScrambledPublicIds implements PublicIds {

    private static final int LONGEST_KIND = 16;
    private static final Pattern KIND = Pattern.compile("[a-z]{1," + LONGEST_KIND + "}");

    /** Bounds the memory, since an application may take the kind from a request. */
    private static final int MOST_CACHED_KINDS = 1000;

    /** Characters of five bits, for 64 bits: the first has one to spare. The check character follows them. */
    private static final int WIDTH = 13;

    private static final int BITS = 5;
    private static final int MASK = (1 << BITS) - 1;

    private static final byte[] CHARACTERS =
            Alphabet.BASE32.characters().toLowerCase(Locale.ROOT).getBytes(ISO_8859_1);
    private static final byte[] VALUES = valuesOfCharacters();

    private static final ThreadLocal<byte[]> BUFFERS =
            ThreadLocal.withInitial(() -> new byte[LONGEST_KIND + 1 + WIDTH + 1]);

    /** @param checkState Damm's state after the kind's letters */
    private record Kind(String prefix, int checkState, Scrambler.Permutation permutation) {}

    private final Scrambler scrambler;
    private final Map<String, Kind> kinds = new ConcurrentHashMap<>();

    public ScrambledPublicIds(String secret) {
        this.scrambler = new Scrambler(secret);
    }

    private static byte[] valuesOfCharacters() {
        byte[] values = new byte[128];
        Arrays.fill(values, (byte) -1);
        for (byte value = 0; value < CHARACTERS.length; value++) {
            values[CHARACTERS[value]] = value;
        }
        return values;
    }

    static boolean isKind(String name) {
        return KIND.matcher(name).matches();
    }

    @Override
    public String encode(String kindName, long key) {
        Kind kind = kind(kindName);
        if (key < 0) {
            throw new IllegalArgumentException(
                    "A negative key has no public ID of kind " + quote(kindName) + ". Pass 0 or more.");
        }
        long code = kind.permutation().forward(key);
        byte[] text = BUFFERS.get();
        int at = 0;
        for (; at < kind.prefix().length(); at++) {
            text[at] = (byte) kind.prefix().charAt(at);
        }
        int state = kind.checkState();
        for (int place = WIDTH - 1; place >= 0; place--) {
            int value = (int) (code >>> (place * BITS)) & MASK;
            text[at++] = CHARACTERS[value];
            state = Damm.step(Alphabet.BASE32, state, value);
        }
        text[at++] = CHARACTERS[state];
        return new String(text, 0, at, ISO_8859_1);
    }

    @Override
    public long decode(String kindName, String id) {
        Kind kind = kind(kindName);
        int start = kind.prefix().length();
        if (!id.startsWith(kind.prefix())) {
            throw refusal(kindName, id, "it does not begin with " + kind.prefix());
        }
        if (id.length() != start + WIDTH + 1) {
            throw refusal(kindName, id, "it has " + id.length() + " characters, not " + (start + WIDTH + 1));
        }
        int state = kind.checkState();
        long code = 0;
        for (int at = start; at < start + WIDTH; at++) {
            int value = valueAt(kindName, id, at);
            code = (code << BITS) | value;
            state = Damm.step(Alphabet.BASE32, state, value);
        }
        long key = kind.permutation().backward(code);
        boolean spareBitSet = valueAt(kindName, id, start) > MASK / 2;
        // One message for all three, so that a refusal tells nothing about the permutation.
        if (valueAt(kindName, id, start + WIDTH) != state || spareBitSet || key < 0) {
            throw refusal(kindName, id, "it is mistyped, or was made under another secret");
        }
        return key;
    }

    private static int valueAt(String kindName, String id, int at) {
        char character = id.charAt(at);
        int value = character < VALUES.length ? VALUES[character] : -1;
        if (value < 0) {
            throw refusal(kindName, id, "it has characters other than 0 to 9 and a to z without i, l, o and u");
        }
        return value;
    }

    private static IllegalArgumentException refusal(String kindName, String id, String reason) {
        return new IllegalArgumentException(
                quote(id) + " is not a public ID of kind " + quote(kindName) + ": " + reason + ".");
    }

    private Kind kind(String name) {
        Kind kind = kinds.get(name);
        return kind != null ? kind : newKind(name);
    }

    private Kind newKind(String name) {
        if (!isKind(name)) {
            throw new IllegalArgumentException(
                    quote(name) + " is not a kind of public ID. Use 1 to 16 letters from a to z, such as cus.");
        }
        int state = name.chars().reduce(0, (before, letter) -> Damm.step(Alphabet.BASE32, before, letter - 'a' + 1));
        Kind kind = new Kind(name + "_", state, scrambler.permutationOfLongs("public-id\n" + name));
        if (kinds.size() < MOST_CACHED_KINDS) {
            kinds.put(name, kind);
        }
        return kind;
    }
}
