package dev.rejob.admission.controller;

import dev.rejob.core.decision.Verdict;
import dev.rejob.core.decision.Verdict.Accept;
import dev.rejob.core.decision.Verdict.Ignore;
import dev.rejob.core.decision.Verdict.Keep;
import dev.rejob.core.decision.Verdict.Recreate;
import dev.rejob.core.decision.Verdict.Refuse;
import dev.rejob.core.decision.Verdict.Reject;
import dev.rejob.core.decision.Verdict.Wait;

/** Whether {@link VerdictActor} carries a verdict out without a call to the API server. */
record NeedsNoCalls() implements Verdict.Cases<Boolean> {

    @Override
    public Boolean accept(Accept accept) {
        return true;
    }

    @Override
    public Boolean unchanged() {
        return true;
    }

    @Override
    public Boolean newPass() {
        return false;
    }

    @Override
    public Boolean ignore(Ignore ignore) {
        return true;
    }

    @Override
    public Boolean keep(Keep keep) {
        return !VerdictActor.mayHaveWaited(keep);
    }

    @Override
    public Boolean reject(Reject reject) {
        return reject.obstacle().isEmpty();
    }

    @Override
    public Boolean refuse(Refuse refuse) {
        return !VerdictActor.mayHaveWaited(refuse);
    }

    @Override
    public Boolean await(Wait wait) {
        return false;
    }

    @Override
    public Boolean recreate(Recreate recreate) {
        return false;
    }
}
