package dev.rejob.proof.model;

import dev.rejob.proof.model.Topology.Storage;
import dev.rejob.sandbox.Namespace;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;

/** Other applications in the namespace, whose claims come and go: a workflow, and a StatefulSet that is scaled. */
final class OtherApplications {
    private enum Neighbour {
        WORKFLOW,
        SEARCH
    }

    private final Story story;
    private final Random random;
    private final Claims workflow;
    private final DatabaseServer search;
    private final Set<Neighbour> present = new HashSet<>();
    private final Set<Neighbour> marked = new HashSet<>();
    private int workflows;
    private boolean hasService;

    OtherApplications(Namespace namespace, Story story, Random random) {
        this.story = story;
        this.random = random;
        this.workflow = new Claims(namespace);
        this.search = new DatabaseServer(namespace, "search", Storage.CLAIM, SimulatedWorkload.Kind.StatefulSet);
    }

    /** Marks the claims that are there now. */
    void mark() {
        marked.addAll(present);
    }

    boolean anyMarked() {
        return !marked.isEmpty();
    }

    /** The StatefulSet's Service stays when its claim goes. */
    boolean hasService() {
        return hasService;
    }

    /** Lets one claim come or go. Returns whether a marked one has gone. */
    boolean stir() {
        Neighbour neighbour = random.nextBoolean() ? Neighbour.WORKFLOW : Neighbour.SEARCH;
        if (present.add(neighbour)) {
            story.note("other applications' claims that came", neighbour);
            if (neighbour == Neighbour.WORKFLOW) {
                workflow.createIfMissing("workflow-" + ++workflows);
            } else {
                search.connect();
                hasService = true;
            }
            return false;
        }
        story.note("other applications' claims that went", neighbour);
        present.remove(neighbour);
        if (neighbour == Neighbour.WORKFLOW) {
            workflow.deleteAll();
        } else {
            search.deleteClaim();
        }
        return marked.remove(neighbour);
    }
}
