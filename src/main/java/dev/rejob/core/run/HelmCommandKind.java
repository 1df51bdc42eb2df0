package dev.rejob.core.run;

import com.fasterxml.jackson.annotation.JsonValue;

/** A Helm command that sends Jobs. */
public enum HelmCommandKind {
    INSTALL("install", "pending-install"),
    UPGRADE("upgrade", "pending-upgrade"),
    ROLLBACK("rollback", "pending-rollback"),
    UNINSTALL("delete", "uninstalling");

    private final String event;
    private final String status;

    HelmCommandKind(String event, String status) {
        this.event = event;
        this.status = status;
    }

    /** What follows {@code pre-} and {@code post-} in the events of its hooks. */
    @JsonValue
    public String event() {
        return event;
    }

    /** The release's status while the command is at work. */
    public String status() {
        return status;
    }
}
