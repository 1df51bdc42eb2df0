package dev.rejob.core.policy;

import dev.rejob.core.job.Digest;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The central policy: defaults, and rules in the order of the file. */
public record Policy(Choices defaults, List<Rule> rules) {
    public static final Policy NONE = new Policy(Choices.NONE, List.of());

    public Policy {
        rules = List.copyOf(rules);
    }

    /** The settings in force. Audit rules play no part, so that adding one changes nothing. */
    public Settings resolve(Subject subject) {
        List<Rule> matching = rules.stream()
                .filter(rule -> !rule.audit() && rule.match().matches(subject))
                .toList();
        return new Resolution(subject, matching, defaults).settings();
    }

    /**
     * The settings that would hold if the audit rules were in force, when one of them would supply a setting. Their
     * origin is then that rule.
     */
    public Optional<Settings> trial(Subject subject) {
        if (rules.stream().noneMatch(Rule::audit)) {
            return Optional.empty();
        }
        List<Rule> matching =
                rules.stream().filter(rule -> rule.match().matches(subject)).toList();
        return new Resolution(subject, matching, defaults).trial();
    }

    /** The settings with the audit rules in force. */
    public Settings enforced(Subject subject) {
        return trial(subject).orElseGet(() -> resolve(subject));
    }

    /** Equal for equal policies. The command line compares its own with the controller's, which may be of another version. */
    public String digest() {
        Stream<Object> listed = rules.stream()
                .map(rule -> List.of(
                        rule.name(),
                        rule.match().canonical(),
                        rule.choices().canonical(),
                        rule.enforce(),
                        rule.audit()));
        return Digest.of(defaults.canonical() + listed.toList());
    }
}
