package dev.rejob.proof.model;

import dev.rejob.proof.Tally;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** What has happened in one lane, so that a fault is reported with the steps that led to it. */
final class Story {
    private static final int SHOWN = 30;

    private final String title;
    private final Tally tally;
    private final List<String> lines = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();

    Story(String title, Tally tally) {
        this.title = title;
        this.tally = tally;
    }

    void note(String what) {
        note(what, "");
    }

    /** Counts the event by its kind. The detail is only told. */
    void note(String what, Object detail) {
        tally.add(what);
        tell(what + " " + detail);
    }

    void tell(String line) {
        lines.add(LocalTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MILLIS) + " " + line.replace('\n', ' '));
    }

    /** Prints it at once, as a run can take long. */
    void fault(String what) {
        tally.add("FAULT: " + what);
        List<String> last = lines.subList(Math.max(0, lines.size() - SHOWN), lines.size());
        String report = "%s in %s, after:%n%s"
                .formatted(what, title, String.join("\n", last).indent(2));
        faults.add(report);
        System.out.println(report);
        tell("FAULT: " + what);
    }

    List<String> faults() {
        return faults;
    }

    @Override
    public String toString() {
        return title + "\n" + String.join("\n", lines) + "\n";
    }
}
