/** The {@code farjoin} command: scripts, the interactive shell, the demo, and starting a server. */
@NullMarked
package dev.farjoin.shell;

import org.jspecify.annotations.NullMarked;
