package dev.rejob.proof.model;

/**
 * How one lane's application is built and deployed.
 *
 * @param once whether its Job seeds the database under {@code once}, or migrates it under {@code when-changed}
 * @param onVolume whether the database is on a volume claim, or behind an address in a Secret
 */
record Shape(boolean once, Delivery delivery, boolean onVolume) {
    /** The number of different shapes. */
    static final int COUNT = 16;

    enum Delivery {
        HELM_HOOK,
        HELM_REVISION_NAMES,
        APPLY_FIXED_NAME,
        APPLY_REVISION_NAMES
    }

    static Shape of(int lane) {
        return new Shape(lane % 2 == 1, Delivery.values()[lane / 2 % 4], lane / 8 % 2 == 0);
    }

    boolean helm() {
        return delivery == Delivery.HELM_HOOK || delivery == Delivery.HELM_REVISION_NAMES;
    }

    boolean hook() {
        return delivery == Delivery.HELM_HOOK;
    }

    boolean revisionNames() {
        return delivery == Delivery.HELM_REVISION_NAMES || delivery == Delivery.APPLY_REVISION_NAMES;
    }

    String run() {
        return once ? "once" : "when-changed";
    }

    @Override
    public String toString() {
        return run() + ", " + delivery + ", " + (onVolume ? "on a volume" : "behind an address");
    }
}
