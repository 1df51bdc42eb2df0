package dev.rejob.cli.options;

import dev.rejob.cli.access.Installation;
import dev.rejob.cli.access.Session;
import dev.rejob.cli.output.Terminal;
import dev.rejob.config.yaml.InputException;
import dev.rejob.core.job.Job;
import dev.rejob.core.policy.Policy;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/** A command that works on one cluster, with the user's own credentials. */
@SuppressWarnings("NullAway.Init") // Both the terminal and the session are there when run() is called.
public abstract class ClusterCommand implements Callable<Integer> {
    protected final ClusterOptions cluster = new ClusterOptions();
    protected final HomeOption home = new HomeOption();
    protected Terminal terminal;
    protected Session session;

    /** Adds the cluster's options last, so that the help starts with the command's own. */
    public CommandLine on(Terminal streams) {
        terminal = streams;
        return new CommandLine(this).addMixin("cluster", cluster).addMixin("home", home);
    }

    @Override
    public Integer call() throws InputException {
        validate();
        try (Session opened = cluster.open()) {
            session = opened;
            return run();
        }
    }

    /** Refuses options that do not go together, before anyone is asked to log in. */
    protected void validate() throws InputException {}

    /** Returns the exit status. */
    protected abstract int run() throws InputException;

    protected Installation installation(Optional<Policy> tried) throws InputException {
        return home.discover(session).installation(tried);
    }

    protected Optional<Job> liveJob(String name) {
        return session.job(session.namespace(), name);
    }
}
