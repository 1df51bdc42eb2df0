package dev.rejob.proof.model;

/** What a deploy ships: the Job's image, and the script that its pod reads from a ConfigMap. */
record AppVersion(String image, String script) {
    @Override
    public String toString() {
        return image + " with script " + script;
    }
}
