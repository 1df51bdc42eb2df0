package dev.rejob;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rejob.core.job.Job;
import dev.rejob.sandbox.Trees;
import java.util.function.Consumer;

/** A small Job manifest that tests vary. Each method returns a changed copy. */
public record JobBuilder(ObjectNode json) {
    public static final String NAME = "migrate";
    public static final String PASSWORD = "hunter2-s3cret";

    public static JobBuilder job() {
        return new JobBuilder(Trees.yaml("""
                apiVersion: batch/v1
                kind: Job
                metadata: {name: migrate}
                spec:
                  backoffLimit: 0
                  template:
                    spec:
                      restartPolicy: Never
                      containers:
                        - name: main
                          image: shop:1
                          env: [{name: DB_URI, value: "postgres://shop:%s@db/shop"}]
                """.formatted(PASSWORD)));
    }

    public static JobBuilder job(String mode) {
        return job().onChange(mode);
    }

    public JobBuilder onChange(String mode) {
        return setting("on-change", mode);
    }

    public JobBuilder setting(String key, String value) {
        return annotated("rejob.dev/" + key, value);
    }

    public JobBuilder annotated(String key, String value) {
        return edit(job -> job.withObject("/metadata/annotations").put(key, value));
    }

    public JobBuilder image(String image) {
        return container("{image: '" + image + "'}");
    }

    public JobBuilder env(String name, String value) {
        return edit(job -> job.withArray("/spec/template/spec/containers/0/env")
                .addObject()
                .put("name", name)
                .put("value", value));
    }

    public JobBuilder args(String... args) {
        return edit(job -> job.withObject("/spec/template/spec/containers/0").set("args", Trees.of(args)));
    }

    public JobBuilder metadata(String yaml) {
        return set("/metadata", yaml);
    }

    public JobBuilder spec(String yaml) {
        return set("/spec", yaml);
    }

    public JobBuilder podMetadata(String yaml) {
        return set("/spec/template/metadata", yaml);
    }

    public JobBuilder pod(String yaml) {
        return set("/spec/template/spec", yaml);
    }

    public JobBuilder container(String yaml) {
        return set("/spec/template/spec/containers/0", yaml);
    }

    /** Sets the fields of a YAML map on the object at the pointer. */
    public JobBuilder set(String pointer, String yaml) {
        return edit(job -> job.withObject(pointer).setAll(Trees.yaml(yaml)));
    }

    /** Sets the field at the pointer to a YAML value. */
    public JobBuilder with(String pointer, String yaml) {
        int last = pointer.lastIndexOf('/');
        return edit(job -> job.withObject(pointer.substring(0, last))
                .set(pointer.substring(last + 1), Trees.yaml("value: " + yaml).get("value")));
    }

    public JobBuilder edit(Consumer<ObjectNode> edit) {
        ObjectNode copy = json.deepCopy();
        edit.accept(copy);
        return new JobBuilder(copy);
    }

    public Job document() {
        return new Job(json);
    }

    public String name() {
        return json.at("/metadata/name").asText();
    }

    public String text() {
        return toString();
    }

    @Override
    public String toString() {
        return json.toPrettyString();
    }
}
