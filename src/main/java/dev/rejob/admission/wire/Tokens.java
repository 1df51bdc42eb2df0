package dev.rejob.admission.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Makes and compares the path secret and the link token. */
public final class Tokens {
    private Tokens() {}

    /** 192 random bits, in characters that the API server allows in a webhook's path. */
    public static String random() {
        byte[] bytes = new byte[24];
        new SecureRandom().nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    /** Compares in constant time. */
    public static boolean same(String secret, String guess) {
        return MessageDigest.isEqual(secret.getBytes(UTF_8), guess.getBytes(UTF_8));
    }
}
