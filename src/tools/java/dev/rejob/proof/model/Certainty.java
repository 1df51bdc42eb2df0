package dev.rejob.proof.model;

import dev.rejob.proof.model.SimulatedPipeline.Outcome;
import dev.rejob.proof.model.Topology.Storage;
import dev.rejob.proof.model.Weather.Kind;
import dev.rejob.proof.model.Weather.Spell;

/** Whether anyone who watched the cluster would know that a {@code once} Job's data is seeded. A doubt is then a fault. */
final class Certainty {
    private final Storage storage;
    private final OtherApplications neighbours;
    private final Weather weather;
    private final Story story;
    private boolean certain;
    private boolean neighboursStirred;

    /** The spell in which the run ended, until a skip shows that Rejob knows of that end. Otherwise null. */
    private Spell ranIn;

    Certainty(Storage storage, OtherApplications neighbours, Weather weather, Story story) {
        this.storage = storage;
        this.neighbours = neighbours;
        this.weather = weather;
        this.story = story;
    }

    /** For whatever touches the data, the installation or Rejob's memory, or leaves a run unfinished. */
    void lose() {
        certain = false;
    }

    void stirNeighbours() {
        neighboursStirred = true;
        if (neighbours.stir() && storage != Storage.CLAIM) {
            story.note("other applications' claims that went, and could have been the Job's");
            lose();
        }
        if (!certain) {
            neighbours.mark();
        }
    }

    /** Where a Job leads to no claim, any that was there when it ran may hold its data, for all that a cluster shows. */
    boolean othersClaimMayHoldTheData() {
        return storage != Storage.CLAIM && neighbours.anyMarked();
    }

    boolean othersHaveAService() {
        return neighbours.hasService();
    }

    /** @param begun the spell in which the deploy began */
    void judge(Outcome outcome, Spell begun) {
        if (ranIn != null && !weather.stayed(Kind.CALM, ranIn)) {
            lose();
        }
        if (!certain || outcome == Outcome.RAN || outcome == Outcome.UNFINISHED || outcome == Outcome.IN_DOUBT) {
            neighbours.mark();
        }
        switch (outcome) {
            case IN_DOUBT -> {
                if (certain) {
                    story.fault(
                            "a doubt without a cause" + (neighboursStirred ? ", after others' claims changed" : ""));
                }
                lose();
            }
            case SKIPPED -> {
                if (certain && neighboursStirred) {
                    story.note("skips under once, just after others' claims changed");
                }
                gain(null);
            }
            case RAN -> gain(begun);
            case UNFINISHED -> lose();
            case UNTOUCHED, REFUSED -> {}
        }
    }

    private void gain(Spell spellOfRun) {
        certain = true;
        neighboursStirred = false;
        ranIn = spellOfRun;
    }
}
