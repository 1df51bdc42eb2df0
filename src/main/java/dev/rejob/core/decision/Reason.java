package dev.rejob.core.decision;

/**
 * Why a Job runs, or does not have to.
 *
 * @param text whole sentences. The client's warning, the JobRun and the command line all give these words.
 */
public record Reason(Kind kind, String text) {
    public enum Kind {
        /** Its runs are not remembered, so there was nothing to prove. */
        NOT_REMEMBERED,
        FIRST_RUN,
        /** An update, a token, a command or a change of configuration. */
        ASKED,
        /** Something that a skip needs is not proven. */
        NO_PROOF,
        /** It goes back to the template of an earlier run. */
        REVERT,
        UNCHANGED,
        RAN_ONCE
    }
}
