package dev.rejob.core.run;

/**
 * One revision of a Helm release.
 *
 * @param uid that of the Secret in which Helm stores it. A release that is installed again has the same numbers, and other uids.
 */
public record HelmRevision(String release, int number, String uid) {}
