/** Replacing one Job. */
@NullMarked
package dev.rejob.runs.swap;

import org.jspecify.annotations.NullMarked;
