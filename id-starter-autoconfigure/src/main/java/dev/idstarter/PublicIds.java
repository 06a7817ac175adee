package dev.idstarter;

/**
 * Turns the keys that an application already has into opaque IDs for its API, and back. It needs no tag and no store.
 * The bean exists once {@code id-starter.public-id-key} is set, and threads may share it.
 *
 * <p>A <em>kind</em>, such as {@code cus}, is 1 to 16 letters from a to z. Each kind has a permutation of its own. A
 * public ID is no password: check who is asking.
 *
 * @see dev.idstarter.web.PublicId
 */
public interface PublicIds {

    /**
     * Returns the kind, an underscore and 14 characters. The same secret, kind and key always give the same ID.
     *
     * @throws IllegalArgumentException if the key is negative, or the kind is not 1 to 16 lower-case letters
     */
    String encode(String kind, long key);

    /**
     * Returns the key for which {@link #encode} gives exactly this ID. No row need have that key.
     *
     * @throws IllegalArgumentException for any other text, such as a typo, an ID of another kind or a raw key
     */
    long decode(String kind, String id);
}
