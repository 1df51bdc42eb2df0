package dev.rejob.cli;

import dev.rejob.JobBuilder;

/** The Job that the command line's tests start from. */
public final class Sample {
    public static final String PASSWORD = JobBuilder.PASSWORD;
    public static final String POD = "/spec/template/spec";
    public static final String CONTAINER = POD + "/containers/0";
    public static final JobBuilder JOB =
            JobBuilder.job().container("{name: migrate}").env("MODE", "up");

    private Sample() {}
}
