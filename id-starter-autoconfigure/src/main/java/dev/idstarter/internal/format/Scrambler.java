package dev.idstarter.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Permutes numbers under a secret: a Feistel network over AES; see docs/stored-format.md. Issued IDs depend on every
 * detail, so none may ever change.
 *
 * <p>A workspace belongs to one thread, and all else is immutable.
 */
public final class Scrambler {

    private static final int ROUNDS = 10;
    private static final int BLOCK = 16;
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    /** The last five bytes of a block: one for the round, and four for the half. */
    private static final long ROUND_AND_HALF = (1L << 40) - 1;

    private static final class Workspace {
        final Cipher cipher;
        final byte[] in = new byte[BLOCK];
        final byte[] out = new byte[BLOCK];

        Workspace(Cipher cipher) {
            this.cipher = cipher;
        }
    }

    private final SecretKeySpec secret;
    private final String fingerprint;

    @SuppressWarnings("ThreadLocalUsage") // One per key.
    private final ThreadLocal<Workspace> workspaces;

    public Scrambler(String key) {
        this.secret = new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256");
        this.fingerprint = HexFormat.of().formatHex(derive("fingerprint"), 0, 8);
        SecretKeySpec aes = new SecretKeySpec(derive("cipher"), 0, BLOCK, "AES");
        this.workspaces = ThreadLocal.withInitial(() -> new Workspace(cipher(aes)));
    }

    /** Tells keys apart without giving them away. */
    String fingerprint() {
        return fingerprint;
    }

    private byte[] derive(String purpose) {
        try {
            Mac mac = Mac.getInstance(secret.getAlgorithm());
            mac.init(secret);
            return mac.doFinal(purpose.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(
                    "This JVM can't compute HMAC-SHA256, which scramble-key and public IDs need.", e);
        }
    }

    @SuppressWarnings("InsecureCryptoUsage") // Single blocks, as a pseudorandom function: there is no message to chain.
    private static Cipher cipher(SecretKeySpec key) {
        try {
            Cipher cipher = Cipher.getInstance("AES/ECB/NoPadding");
            cipher.init(Cipher.ENCRYPT_MODE, key);
            return cipher;
        } catch (GeneralSecurityException e) {
            throw withoutAes(e);
        }
    }

    private static IllegalStateException withoutAes(GeneralSecurityException cause) {
        return new IllegalStateException("This JVM can't compute AES, which scramble-key and public IDs need.", cause);
    }

    Permutation permutation(Alphabet alphabet, int width, LocalDate period, List<String> scope) {
        StringBuilder context = new StringBuilder(alphabet.radix() + "\n" + width + "\n" + period);
        scope.forEach(value -> context.append('\n').append(value));
        return new Permutation(context.toString(), alphabet.values(width / 2), alphabet.values(width - width / 2));
    }

    /** Permutes all 64 bits. The context must not begin with a digit, as those of tags do. */
    public Permutation permutationOfLongs(String context) {
        return new Permutation(context, 1L << 32, 1L << 32);
    }

    /** Maps the values of one context onto themselves. */
    public final class Permutation {
        private final long tweakStart;
        private final long tweakEnd;
        private final long highs;
        private final long lows;

        /** Whether both sizes are powers of two, so that shifts and masks can stand in for the slow divisions. */
        private final boolean binary;

        private Permutation(String context, long highs, long lows) {
            byte[] tweak = derive(context);
            this.tweakStart = (long) LONGS.get(tweak, 0);
            this.tweakEnd = (long) LONGS.get(tweak, Long.BYTES) & ~ROUND_AND_HALF;
            this.highs = highs;
            this.lows = lows;
            this.binary = Long.bitCount(highs) == 1 && Long.bitCount(lows) == 1;
        }

        /** The code of a tag's number. It walks past 0, which is no number. */
        long scramble(long number) {
            if (number < 1 || number >= highs * lows) {
                throw new IllegalArgumentException(number + " does not fit the width, so its code would be another's.");
            }
            long code = forward(number);
            return code != 0 ? code : forward(0);
        }

        long unscramble(long code) {
            long number = backward(code);
            return number != 0 ? number : backward(0);
        }

        public long forward(long value) {
            return pass(value, true);
        }

        public long backward(long value) {
            return pass(value, false);
        }

        private long pass(long value, boolean forward) {
            Workspace workspace = workspaces.get();
            LONGS.set(workspace.in, 0, tweakStart);
            long high = binary ? value >>> Long.numberOfTrailingZeros(lows) : value / lows;
            long low = value - high * lows;
            for (int i = 0; i < ROUNDS; i++) {
                int round = forward ? i : ROUNDS - 1 - i;
                boolean even = round % 2 == 0;
                long noise = noise(workspace, round, even ? low : high);
                if (even) {
                    high = shift(high, noise, highs, forward);
                } else {
                    low = shift(low, noise, lows, forward);
                }
            }
            return high * lows + low;
        }

        private long noise(Workspace workspace, int round, long half) {
            LONGS.set(workspace.in, Long.BYTES, tweakEnd | ((long) round << Integer.SIZE) | half);
            try {
                workspace.cipher.update(workspace.in, 0, BLOCK, workspace.out, 0);
            } catch (GeneralSecurityException e) {
                throw withoutAes(e);
            }
            return (long) LONGS.get(workspace.out, 0) >>> 1;
        }

        private long shift(long half, long noise, long size, boolean forward) {
            if (binary) {
                return (forward ? half + noise : half - noise) & (size - 1);
            }
            long sum = half + (forward ? noise % size : size - noise % size) - size;
            // No branch, which would be guessed wrong every other time.
            return sum + (sum >> 63 & size);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Scrambler that && fingerprint.equals(that.fingerprint);
    }

    @Override
    public int hashCode() {
        return fingerprint.hashCode();
    }
}
