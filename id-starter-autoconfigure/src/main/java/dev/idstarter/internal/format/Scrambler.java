package dev.idstarter.internal.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Permutes numbers under a secret: a Feistel network over AES, as docs/codes.md describes it. Issued IDs depend on every
 * detail, so none may ever change.
 *
 * <p>A cipher belongs to one thread, and all else is immutable.
 */
final class Scrambler {

    private static final int ROUNDS = 10;
    private static final int BLOCK = 16;
    private static final int ROUND_AT = 11;
    private static final int HALF_AT = 12;

    private final SecretKeySpec secret;
    private final String fingerprint;

    @SuppressWarnings("ThreadLocalUsage") // One per key.
    private final ThreadLocal<Cipher> ciphers;

    Scrambler(String key) {
        this.secret = new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256");
        this.fingerprint = HexFormat.of().formatHex(derive("fingerprint"), 0, 8);
        SecretKeySpec aes = new SecretKeySpec(derive("cipher"), 0, BLOCK, "AES");
        this.ciphers = ThreadLocal.withInitial(() -> cipher(aes));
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
            throw new IllegalStateException("This JVM can't compute HMAC-SHA256, which scramble-key needs.", e);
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
        return new IllegalStateException("This JVM can't compute AES, which scramble-key needs.", cause);
    }

    Permutation permutation(Alphabet alphabet, int width, LocalDate period, List<String> scope) {
        StringBuilder context = new StringBuilder(alphabet.radix() + "\n" + width + "\n" + period);
        scope.forEach(value -> context.append('\n').append(value));
        return new Permutation(
                Arrays.copyOf(derive(context.toString()), BLOCK),
                alphabet.values(width / 2),
                alphabet.values(width - width / 2));
    }

    /** Maps the numbers of one width, period and scope onto themselves. It walks past 0, which is no number. */
    final class Permutation {
        private final byte[] tweak;
        private final long highs;
        private final long lows;

        private Permutation(byte[] tweak, long highs, long lows) {
            this.tweak = tweak;
            this.highs = highs;
            this.lows = lows;
        }

        long scramble(long number) {
            if (number < 1 || number >= highs * lows) {
                throw new IllegalArgumentException(number + " does not fit the width, so its code would be another's.");
            }
            long code = pass(number, true);
            return code != 0 ? code : pass(0, true);
        }

        long unscramble(long code) {
            long number = pass(code, false);
            return number != 0 ? number : pass(0, false);
        }

        private long pass(long value, boolean forward) {
            Cipher cipher = ciphers.get();
            ByteBuffer in = ByteBuffer.wrap(tweak.clone());
            ByteBuffer out = ByteBuffer.allocate(BLOCK);
            long high = value / lows;
            long low = value % lows;
            for (int i = 0; i < ROUNDS; i++) {
                int round = forward ? i : ROUNDS - 1 - i;
                boolean even = round % 2 == 0;
                in.put(ROUND_AT, (byte) round).putInt(HALF_AT, (int) (even ? low : high));
                try {
                    cipher.update(in.array(), 0, BLOCK, out.array(), 0);
                } catch (GeneralSecurityException e) {
                    throw withoutAes(e);
                }
                long noise = out.getLong(0) >>> 1;
                if (even) {
                    high = shift(high, noise, highs, forward);
                } else {
                    low = shift(low, noise, lows, forward);
                }
            }
            return high * lows + low;
        }
    }

    private static long shift(long half, long noise, long size, boolean forward) {
        long sum = half + (forward ? noise % size : size - noise % size) - size;
        // No branch, which would be guessed wrong every other time.
        return sum + (sum >> 63 & size);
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
