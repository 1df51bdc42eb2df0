package dev.rejob.cli.output;

/** A command declines to act, and has changed nothing unless the message says so. */
public final class Refusal extends RuntimeException {
    public Refusal(String message) {
        super(message);
    }
}
