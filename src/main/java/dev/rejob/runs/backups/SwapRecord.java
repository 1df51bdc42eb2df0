package dev.rejob.runs.backups;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rejob.core.job.Job;
import dev.rejob.core.job.Pod;
import java.util.List;

/**
 * The backup of one swap.
 *
 * @param old the Job that was deleted, with its status
 * @param fresh the Job to create in its place
 * @param managedFields the ownership that the new Job is to have
 * @param pods how the old Job's pods ended. Their messages are not redacted.
 */
public record SwapRecord(RecordHeader header, Job old, Job fresh, JsonNode managedFields, List<Pod> pods) {
    public SwapRecord hidingArguments(boolean hidden) {
        return new SwapRecord(header, old.hidingArguments(hidden), fresh.hidingArguments(hidden), managedFields, pods);
    }
}
