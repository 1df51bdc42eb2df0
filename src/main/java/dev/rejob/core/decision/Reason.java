package dev.rejob.core.decision;

/**
 * Why a Job runs, or does not have to.
 *
 * @param text whole sentences. The client's warning, the JobRun and the command line all give these words.
 * @param continues a run builds on the one before it: in the same installation, and not as a step back
 * @param standsFor for a skip, the uid of the run that makes it needless
 */
public record Reason(Kind kind, String text, boolean continues, String standsFor) {
    static final Reason NONE = new Reason(Kind.OTHER, "", false, "");

    public enum Kind {
        /** Something that a skip needs is not proven. */
        NO_PROOF,
        /** It goes back to the template of an earlier run. */
        REVERT,
        OTHER
    }
}
