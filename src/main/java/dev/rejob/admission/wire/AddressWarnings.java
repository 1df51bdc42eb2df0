package dev.rejob.admission.wire;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The warnings in which the controller speaks of callers' addresses, and from which {@code rejob doctor} reads them. */
public final class AddressWarnings {
    private static final String UNKNOWN = "Rejob has not seen the API server call from ";
    private static final String KNOWN = "Rejob takes reviews from ";

    /** The API server cuts warnings short once there are 4,096 characters of them. */
    private static final int MOST_ADDRESSES = 32;

    private AddressWarnings() {}

    /** It tells a stranger nothing but their own address. */
    public static String unknown(String address) {
        return UNKNOWN + address;
    }

    /** Lists the addresses that count. Only a verified caller may be told. */
    public static List<String> known(List<String> addresses) {
        return addresses.stream()
                .limit(MOST_ADDRESSES)
                .map(address -> KNOWN + address)
                .toList();
    }

    public static Optional<String> unknownIn(List<String> warnings) {
        return after(UNKNOWN, warnings).findFirst();
    }

    public static List<String> knownIn(List<String> warnings) {
        return after(KNOWN, warnings).distinct().toList();
    }

    private static Stream<String> after(String start, List<String> warnings) {
        return warnings.stream()
                .filter(warning -> warning.startsWith(start))
                .map(warning -> warning.substring(start.length()));
    }
}
