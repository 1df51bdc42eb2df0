package dev.rejob.cli.rerun;

import dev.rejob.cli.options.PolicyOption;
import dev.rejob.cli.options.RecordOptions;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the commands that start a Job. */
final class StartOptions {
    @Option(names = "--force", description = "Run it although its policy is keep, protect or once.")
    boolean force;

    @Option(names = "--dry-run", description = "Make every check, and change nothing.")
    boolean dryRun;

    @Mixin
    final PolicyOption policy = new PolicyOption();

    @Mixin
    final RecordOptions records = new RecordOptions();
}
