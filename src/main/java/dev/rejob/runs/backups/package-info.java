/** The records that make a swap recoverable, and the notes of deploys that wait for one. */
@NullMarked
package dev.rejob.runs.backups;

import org.jspecify.annotations.NullMarked;
