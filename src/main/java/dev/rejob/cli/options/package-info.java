/** The options and arguments that several commands share. */
@NullMarked
package dev.rejob.cli.options;

import org.jspecify.annotations.NullMarked;
