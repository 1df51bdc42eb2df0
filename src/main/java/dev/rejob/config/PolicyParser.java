package dev.rejob.config;

import dev.rejob.config.yaml.InputException;
import dev.rejob.config.yaml.InputFile;
import dev.rejob.config.yaml.InputNode;
import dev.rejob.config.yaml.KeyRules;
import dev.rejob.core.policy.Choices;
import dev.rejob.core.policy.Durations;
import dev.rejob.core.policy.Glob;
import dev.rejob.core.policy.IgnoreChanges;
import dev.rejob.core.policy.Match;
import dev.rejob.core.policy.Mode;
import dev.rejob.core.policy.OnRevert;
import dev.rejob.core.policy.Policy;
import dev.rejob.core.policy.Rule;
import dev.rejob.core.policy.RunMode;
import dev.rejob.core.policy.RunSettings;
import dev.rejob.core.policy.Spelling;
import dev.rejob.core.policy.Subject;
import dev.rejob.core.policy.WatchConfig;
import dev.rejob.core.policy.WhenRunning;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a policy file into a {@link Policy}. Whatever it does not know is an error: a skipped line could cost a Job. */
public final class PolicyParser {
    public static final List<String> TOP = List.of("version", "defaults", "rules");
    private static final List<String> SETTINGS =
            List.of("onChange", "whenRunning", "onRevert", "ignoreChanges", "watchConfig", "run", "waitLimit");
    private static final List<String> RULE_SETTINGS = Stream.concat(
                    SETTINGS.stream(), Stream.of("runKey", "replaceOwned"))
            .toList();
    private static final List<String> RULE = Stream.of(
                    List.of("name", "match"), RULE_SETTINGS, List.of("enforce", "audit"))
            .flatMap(List::stream)
            .toList();
    private static final List<String> MATCH =
            List.of("kinds", "namespaces", "names", "labels", "helmReleases", "users", "groups");
    private static final String VERSION = "1";
    // A name is repeated in refusals, warnings and Events, which have little room and one line.
    private static final Pattern RULE_NAME = Pattern.compile("[^\\p{C}\\p{Zl}\\p{Zp}\"]{1,63}");
    private static final Pattern OBJECT_NAME_GLOB = Pattern.compile("[a-z0-9.*?-]+");
    private static final Pattern NO_DOT = Pattern.compile("[^.]+");
    private static final Pattern LABEL_KEY = Pattern.compile("[\\w./-]+");
    private static final Pattern LABEL_VALUE_GLOB = Pattern.compile("[\\w.*?-]*");

    private final List<Rule> rules = new ArrayList<>();
    private final Map<String, Integer> lineOfRule = new HashMap<>();
    private @Nullable Choices defaults;

    private PolicyParser() {}

    /** The rules of several documents are joined in order. A file without a document is {@link Policy#NONE}. */
    public static Policy parse(InputFile source) throws InputException {
        return parse(source.name(), source.documents(KeyRules.STRICT));
    }

    /** Parses a policy that is a part of another file. */
    public static Policy parse(String file, List<InputNode> documents) throws InputException {
        PolicyParser parser = new PolicyParser();
        for (InputNode document : documents) {
            parser.document(new PolicyValue(file, document.line(), "the policy", document));
        }
        return new Policy(Objects.requireNonNullElse(parser.defaults, Choices.NONE), parser.rules);
    }

    private void document(PolicyValue document) throws InputException {
        PolicyValue wrapper = document.fields().get("policy");
        if (wrapper != null) {
            throw wrapper.error(
                    wrapper.node().isNull()
                            ? "\"policy\" is empty. In chart values, indent the rules and defaults under it; in a policy file, remove it."
                            : "\"policy\" is a key of the chart's values, and cannot stand in the policy itself.");
        }
        Map<String, PolicyValue> top = document.fields(TOP, Map.of("defaults", SETTINGS, "rules", RULE));
        PolicyValue version = top.get("version");
        if (version != null && !version.text().equals(VERSION)) {
            throw version.error("this Rejob reads only version " + VERSION + " of the policy format.");
        }
        // Either may be null, which is what remains when its entries are commented out.
        PolicyValue given = top.get("defaults");
        if (given != null && !given.node().isNull()) {
            if (defaults != null) {
                throw given.error("an earlier document already has defaults.");
            }
            defaults = choices(given.fields(SETTINGS, TOP));
        }
        PolicyValue listed = top.get("rules");
        if (listed != null && !listed.node().isNull()) {
            for (PolicyValue rule : listed.items("a rule")) {
                rules.add(rule(rule));
            }
        }
    }

    private Rule rule(PolicyValue rule) throws InputException {
        Map<String, PolicyValue> fields = rule.fields(RULE, Map.of("match", MATCH));
        PolicyValue named = fields.get("name");
        String name = named == null
                ? "#" + (rules.size() + 1)
                : named.text(RULE_NAME, "use 1 to 63 characters on one line, without double quotes.");
        Integer earlier = lineOfRule.put(name, rule.line());
        if (earlier != null) {
            throw rule.error("the rule on line " + earlier + " is also named " + Spelling.quote(name) + ".");
        }
        PolicyValue match = fields.get("match");
        Rule parsed = new Rule(
                name,
                match == null ? Match.ALL : match(match.fields(MATCH, RULE)),
                choices(fields),
                flag(fields.get("enforce")),
                flag(fields.get("audit")));
        if (parsed.choices().equals(Choices.NONE)) {
            throw rule.error("rule " + Spelling.quote(name) + " sets nothing; give it one of "
                    + String.join(", ", RULE_SETTINGS) + ".");
        }
        return parsed;
    }

    private static Choices choices(Map<String, PolicyValue> fields) throws InputException {
        return new Choices(
                setting(fields.get("onChange"), text -> Spelling.choose(text, List.of(Mode.values()))),
                setting(fields.get("whenRunning"), text -> Spelling.choose(text, List.of(WhenRunning.values()))),
                setting(fields.get("onRevert"), text -> Spelling.choose(text, List.of(OnRevert.values()))),
                listSetting(fields.get("ignoreChanges"), IgnoreChanges::parse),
                listSetting(fields.get("watchConfig"), WatchConfig::parse),
                setting(fields.get("run"), text -> Spelling.choose(text, List.of(RunMode.values()))),
                setting(fields.get("runKey"), RunSettings::parseKey),
                fields.containsKey("replaceOwned") ? flag(fields.get("replaceOwned")) : null,
                setting(fields.get("waitLimit"), Durations::parseWaitLimit));
    }

    private static <T> @Nullable T setting(@Nullable PolicyValue value, PolicyValue.Parser<T> parser)
            throws InputException {
        return value == null ? null : value.parse(value.text(), parser);
    }

    /** Takes the annotation's comma-separated text, or a list. */
    private static <T> @Nullable T listSetting(@Nullable PolicyValue value, PolicyValue.Parser<T> parser)
            throws InputException {
        if (value == null) {
            return null;
        }
        List<String> words = new ArrayList<>();
        for (PolicyValue item : value.oneOrMany()) {
            String word = item.word();
            // On its own first, so that an error has the item's line.
            item.parse(word, parser);
            words.add(word);
        }
        return value.parse(String.join(",", words), parser);
    }

    private static boolean flag(@Nullable PolicyValue value) throws InputException {
        return value != null && value.parse(value.word(), text -> Spelling.choose(text, List.of(true, false)));
    }

    private static Match match(Map<String, PolicyValue> fields) throws InputException {
        Match match = new Match(
                kinds(fields.get("kinds")),
                globs(fields.get("namespaces"), true),
                globs(fields.get("names"), true),
                labels(fields.get("labels")),
                globs(fields.get("helmReleases"), true),
                globs(fields.get("users"), false),
                globs(fields.get("groups"), false));
        for (PolicyValue namespace : alternatives(fields.get("namespaces"))) {
            namespace.text(NO_DOT, "no namespace has a dot. In a glob, * alone stands for any text.");
        }
        return match;
    }

    private static List<String> kinds(@Nullable PolicyValue value) throws InputException {
        List<String> kinds = new ArrayList<>();
        for (PolicyValue item : alternatives(value)) {
            kinds.add(item.parse(item.text(), text -> Spelling.choose(text, Subject.KINDS)));
        }
        return kinds;
    }

    private static List<Glob> globs(@Nullable PolicyValue value, boolean objectNames) throws InputException {
        List<Glob> globs = new ArrayList<>();
        for (PolicyValue item : alternatives(value)) {
            // A regular expression or a comma-separated list would silently match nothing.
            String pattern = objectNames
                    ? item.text(
                            OBJECT_NAME_GLOB, "a pattern has only a-z, 0-9, \"-\", \".\" and the wildcards * and ?.")
                    : item.text();
            globs.add(item.parse(pattern, Glob::parse));
        }
        return globs;
    }

    /** The items of a criterion, of which one must match. There are none if it is not given. */
    private static List<PolicyValue> alternatives(@Nullable PolicyValue value) throws InputException {
        if (value == null) {
            return List.of();
        }
        List<PolicyValue> items = value.oneOrMany();
        if (items.isEmpty()) {
            throw value.error(value.what() + " is empty. List at least one, or remove the key to match all.");
        }
        return items;
    }

    private static Map<String, Glob> labels(@Nullable PolicyValue value) throws InputException {
        if (value == null) {
            return Map.of();
        }
        Map<String, Glob> labels = new HashMap<>();
        for (Map.Entry<String, PolicyValue> label : value.fields().entrySet()) {
            if (!LABEL_KEY.matcher(label.getKey()).matches()) {
                throw label.getValue().error(Spelling.quote(label.getKey()) + " is not a label key.");
            }
            String pattern = label.getValue()
                    .text(
                            LABEL_VALUE_GLOB,
                            "a label's pattern has only letters, digits, \"-_.\" and the wildcards * and ?.");
            labels.put(label.getKey(), label.getValue().parse(pattern, Glob::parse));
        }
        return labels;
    }
}
