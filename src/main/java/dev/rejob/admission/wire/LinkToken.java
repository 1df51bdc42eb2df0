package dev.rejob.admission.wire;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * How the controller knows that a review comes from the webhook, whose word it takes for the caller's address and
 * certificate. The token passes through a file that only the two containers share. Being on loopback proves nothing:
 * {@code kubectl port-forward} and host networking both reach it.
 */
public final class LinkToken {
    private final Path file;
    private final String own = Tokens.random();

    public LinkToken(Path file) {
        this.file = file;
    }

    /** Writes the token to the file. The controller does that before it listens. */
    public void issue() {
        try {
            // A temporary file is readable by its owner alone, and the move never shows half of it.
            Path temporary = Files.createTempFile(file.toAbsolutePath().getParent(), "link", "");
            Files.move(Files.writeString(temporary, own), file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException("The link file " + file + " cannot be written", e);
        }
    }

    /** Whether that is the token which this process issued. */
    public boolean matches(String shown) {
        return Tokens.same(own, shown);
    }

    /** Reads the controller's token, which is a new one after each of its restarts. */
    public String read() throws IOException {
        return Files.readString(file);
    }
}
