package dev.rejob.core.policy;

import dev.rejob.core.job.HookEvents;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out each setting for one subject, by precedence, and notes the typos that it meets on the way. Used once. */
final class Resolution {
    // Keeps a refusal short however many keys are mistyped.
    private static final int MAX_MISTYPED_KEYS = 3;

    private static final List<String> NAMESPACE_LABELS = List.of(Keys.ON_CHANGE, Keys.RUN);

    private final Subject subject;
    private final List<Rule> matching;
    private final Choices defaults;
    private final List<String> problems = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private Origin problemOrigin = Origin.ANNOTATION;
    private @Nullable Origin auditOrigin;

    private interface Parser<T> {
        T parse(String text) throws InvalidValueException;
    }

    private record Found<T>(T value, Origin origin) {}

    Resolution(Subject subject, List<Rule> matching, Choices defaults) {
        this.subject = subject;
        this.matching = matching;
        this.defaults = defaults;
    }

    Settings settings() {
        Optional<Found<Mode>> onChange = find(Keys.ON_CHANGE, Choices::onChange, oneOf(Mode.values()));
        RunSettings run = run(onChange);
        Found<Mode> mode = run.decidesUpdates()
                ? new Found<>(Mode.RECREATE, run.origin())
                : onChange.orElse(new Found<>(Mode.REJECT, Origin.DEFAULT));
        WhenRunning whenRunning =
                value(Keys.WHEN_RUNNING, Choices::whenRunning, oneOf(WhenRunning.values()), WhenRunning.WAIT);
        OnRevert onRevert = value(Keys.ON_REVERT, Choices::onRevert, oneOf(OnRevert.values()), OnRevert.RECREATE);
        IgnoreChanges ignored =
                value(Keys.IGNORE_CHANGES, Choices::ignoreChanges, IgnoreChanges::parse, IgnoreChanges.NONE);
        WatchConfig watched = value(Keys.WATCH_CONFIG, Choices::watchConfig, WatchConfig::parse, WatchConfig.OFF);
        boolean guardDelete = annotation(Keys.GUARD_DELETE, oneOf(new Boolean[] {true, false}))
                .map(Found::value)
                .orElse(false);
        boolean replaceOwned = ruled(Choices::replaceOwned).orElse(false);
        Optional<Duration> waitLimit = ruled(Choices::waitLimit).or(() -> Optional.ofNullable(defaults.waitLimit()));
        noteMistypedKeys();
        noteWrongPrefixes(subject.annotations(), Keys.ALL, Origin.ANNOTATION, mode);
        noteWrongPrefixes(subject.namespaceLabels(), NAMESPACE_LABELS, Origin.NAMESPACE_LABEL, mode);

        Mode meant = mode.value().guards() ? mode.value() : misspeltGuard().orElse(mode.value());
        if (!problems.isEmpty()) {
            mode = new Found<>(Mode.PROTECT, problemOrigin);
        }
        return new Settings(
                mode.value(),
                auditOrigin == null ? mode.origin() : auditOrigin,
                whenRunning,
                onRevert,
                ignored,
                watched,
                guardDelete,
                run,
                replaceOwned,
                waitLimit,
                List.copyOf(warnings),
                List.copyOf(problems),
                meant);
    }

    /** The settings, if an audit rule supplies one. They name the first that does, the mode's before the others. */
    Optional<Settings> trial() {
        Settings settings = settings();
        return auditOrigin == null ? Optional.empty() : Optional.of(settings);
    }

    /** It supplies the mode at its own level, unless an {@code on-change} stands at that level or above. */
    private RunSettings run(Optional<Found<Mode>> onChange) {
        int before = problems.size();
        Found<RunMode> run = find(Keys.RUN, Choices::run, oneOf(RunMode.values()))
                .orElse(new Found<>(RunMode.ALWAYS, Origin.DEFAULT));
        boolean mistyped = problems.size() > before;
        String key = value(Keys.RUN_KEY, Choices::runKey, RunSettings::parseKey, "");
        Optional<RunSettings.Exemption> exemption = exemption(run.value(), key);
        boolean decides = run.value() != RunMode.ALWAYS
                && !exemption.equals(Optional.of(RunSettings.Exemption.BLANKET_OTHER))
                && onChange.filter(found ->
                                found.origin().source().compareTo(run.origin().source()) <= 0)
                        .isEmpty();
        return new RunSettings(run.value(), run.origin(), key, decides, mistyped, exemption);
    }

    private Optional<RunSettings.Exemption> exemption(RunMode mode, String key) {
        if (mode == RunMode.WHEN_CHANGED && !named(key)) {
            return Optional.of(
                    SetUpNames.include(subject.name())
                            ? RunSettings.Exemption.BLANKET_SET_UP
                            : RunSettings.Exemption.BLANKET_OTHER);
        }
        return mode != RunMode.ALWAYS && HookEvents.in(subject.annotations()).onlyOutsideDeploys()
                ? Optional.of(RunSettings.Exemption.HOOK)
                : Optional.empty();
    }

    /** Whether a person has asked for {@code when-changed} for this Job in particular. The chart's CEL has the same test. */
    private boolean named(String key) {
        return !key.isEmpty()
                || subject.annotations().getOrDefault(Keys.RUN, "").strip().equals(RunMode.WHEN_CHANGED.toString())
                || matching.stream()
                        .anyMatch(rule -> rule.choices().run() == RunMode.WHEN_CHANGED
                                && rule.match().picksByNameOrLabel());
    }

    private <T> T value(String key, Function<Choices, @Nullable T> setting, Parser<T> parser, T builtIn) {
        return find(key, setting, parser).map(Found::value).orElse(builtIn);
    }

    private <T> Optional<Found<T>> find(String key, Function<Choices, @Nullable T> setting, Parser<T> parser) {
        return rule(true, setting)
                .or(() -> annotation(key, parser))
                .or(() -> rule(false, setting))
                .or(() -> NAMESPACE_LABELS.contains(key) ? namespaceLabel(key, parser) : Optional.empty())
                .or(() ->
                        Optional.ofNullable(setting.apply(defaults)).map(value -> new Found<>(value, Origin.DEFAULT)));
    }

    /** Finds a setting that has no annotation. */
    private <T> Optional<T> ruled(Function<Choices, @Nullable T> setting) {
        return rule(true, setting).or(() -> rule(false, setting)).map(Found::value);
    }

    private <T> Optional<Found<T>> rule(boolean enforced, Function<Choices, @Nullable T> setting) {
        for (Rule rule : matching) {
            T value = setting.apply(rule.choices());
            if (value != null && rule.enforce() == enforced) {
                if (rule.audit() && auditOrigin == null) {
                    auditOrigin = rule.origin();
                }
                return Optional.of(new Found<>(value, rule.origin()));
            }
        }
        return Optional.empty();
    }

    private <T> Optional<Found<T>> annotation(String key, Parser<T> parser) {
        return read(subject.annotations(), key, parser, Origin.ANNOTATION);
    }

    private <T> Optional<Found<T>> namespaceLabel(String key, Parser<T> parser) {
        Map<String, String> labels = subject.namespaceLabels();
        if (!labels.containsKey(key)) {
            labels.keySet().stream()
                    .filter(typed -> Keys.nearMiss(typed).equals(Optional.of(key)))
                    .min(Comparator.naturalOrder())
                    .ifPresent(typed -> note(Origin.NAMESPACE_LABEL, unknown(typed, key)));
        }
        return read(labels, key, parser, Origin.NAMESPACE_LABEL);
    }

    private <T> Optional<Found<T>> read(Map<String, String> source, String key, Parser<T> parser, Origin origin) {
        String text = source.get(key);
        if (text == null) {
            return Optional.empty();
        }
        try {
            return Optional.of(new Found<>(parser.parse(text), origin));
        } catch (InvalidValueException e) {
            note(origin, key + ": " + e.getMessage());
            return Optional.empty();
        }
    }

    /** A {@code keep} or {@code protect} that a typo in its key or value has hidden. */
    private Optional<Mode> misspeltGuard() {
        return problems.isEmpty() || rule(true, Choices::onChange).isPresent()
                ? Optional.empty()
                : subject.annotations().entrySet().stream()
                        .filter(entry -> Keys.nearMiss(entry.getKey())
                                .orElse(entry.getKey())
                                .equals(Keys.ON_CHANGE))
                        .flatMap(entry -> Stream.of(Mode.KEEP, Mode.PROTECT)
                                .filter(guard -> Spelling.close(entry.getValue(), List.of(guard.toString()))
                                        .isPresent()))
                        .findFirst();
    }

    private void noteMistypedKeys() {
        subject.annotations().keySet().stream()
                .flatMap(key -> Keys.nearMiss(key).map(meant -> Map.entry(key, meant)).stream())
                .sorted(Map.Entry.comparingByKey())
                .limit(MAX_MISTYPED_KEYS)
                .forEach(typo -> note(Origin.ANNOTATION, unknown(typo.getKey(), typo.getValue())));
    }

    /**
     * A key outside Rejob's prefix may be on a Job that deploys well, so it only draws a warning. The exception is one
     * that, spelt correctly, would have kept the Job from being deleted.
     */
    private void noteWrongPrefixes(Map<String, String> source, List<String> known, Origin origin, Found<Mode> mode) {
        boolean exposed = !mode.value().guards()
                && origin.source().compareTo(mode.origin().source()) < 0;
        for (String key : source.keySet().stream().sorted().toList()) {
            Keys.wrongPrefix(key).filter(known::contains).ifPresent(meant -> {
                boolean guard = exposed
                        && meant.equals(Keys.ON_CHANGE)
                        && Spelling.close(source.getOrDefault(key, ""), List.of("keep", "protect"))
                                .isPresent();
                if (guard && problems.size() < MAX_MISTYPED_KEYS) {
                    note(origin, unknown(key, meant));
                } else if (warnings.size() < MAX_MISTYPED_KEYS) {
                    warnings.add(place(origin) + unknown(key, meant));
                }
            });
        }
    }

    private static String unknown(String key, String meant) {
        return Spelling.quote(key) + " is not known; did you mean " + Spelling.quote(meant) + "?";
    }

    private void note(Origin origin, String problem) {
        if (problems.isEmpty()) {
            problemOrigin = origin;
        }
        problems.add(place(origin) + problem);
    }

    private static String place(Origin origin) {
        return origin.annotation() ? "Annotation " : "Namespace label ";
    }

    private static <T> Parser<T> oneOf(T[] values) {
        return text -> Spelling.choose(text, List.of(values));
    }
}
