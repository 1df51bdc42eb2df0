package dev.rejob.cli;

import dev.rejob.JobBuilder;

/** The Job that the command line's tests start from. */
final class Sample {
    static final String PASSWORD = JobBuilder.PASSWORD;
    static final String POD = "/spec/template/spec";
    static final String CONTAINER = POD + "/containers/0";
    static final JobBuilder JOB = JobBuilder.job().container("{name: migrate}").env("MODE", "up");

    private Sample() {}
}
