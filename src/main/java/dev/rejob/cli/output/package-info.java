/** How a command prints, refuses and exits. */
@NullMarked
package dev.rejob.cli.output;

import org.jspecify.annotations.NullMarked;
