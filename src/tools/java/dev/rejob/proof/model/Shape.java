package dev.rejob.proof.model;

import java.util.ArrayList;
import java.util.List;

/** How one lane's application is built and deployed. */
record Shape(Setting setting, Delivery delivery, Topology topology) {
    /** A short run may take only the first round of these, which has every setting, delivery and topology. */
    static final List<Shape> ALL = all();

    static final int FIRST_ROUND = 1 + 2 * Topology.values().length;

    enum Setting {
        /** The Job migrates the database, and has its own annotation. */
        WHEN_CHANGED("when-changed"),
        /** The Job seeds the database, and has its own annotation. */
        ONCE("once"),
        /** The Job migrates the database, and only its namespace has a label. */
        BLANKET("when-changed");

        final String run;

        Setting(String run) {
            this.run = run;
        }
    }

    enum Delivery {
        HELM_HOOK,
        HELM_REVISION_NAMES,
        APPLY_FIXED_NAME,
        APPLY_REVISION_NAMES
    }

    /** Each topology has a migration in every delivery, and a seed by Helm and one by kubectl. */
    private static List<Shape> all() {
        List<Shape> shapes = new ArrayList<>();
        Delivery[] deliveries = Delivery.values();
        for (int round = 0; round < deliveries.length; round++) {
            boolean even = round % 2 == 0;
            if (even) {
                shapes.add(new Shape(Setting.BLANKET, deliveries[round], Topology.ON_CLAIM));
            }
            for (Topology topology : Topology.values()) {
                Delivery delivery = deliveries[(round + topology.ordinal()) % deliveries.length];
                shapes.add(new Shape(Setting.WHEN_CHANGED, delivery, topology));
                if (even) {
                    shapes.add(new Shape(Setting.ONCE, delivery, topology));
                }
            }
        }
        return List.copyOf(shapes);
    }

    boolean once() {
        return setting == Setting.ONCE;
    }

    boolean blanket() {
        return setting == Setting.BLANKET;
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

    /** The name under which its skips are counted. */
    String skips() {
        return "skips under " + setting.run + ", with " + topology;
    }

    @Override
    public String toString() {
        return setting + ", " + delivery + ", " + topology;
    }
}
