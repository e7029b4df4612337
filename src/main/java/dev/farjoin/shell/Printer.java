package dev.farjoin.shell;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Prints one result as its rows arrive. */
interface Printer {
  default void begin() throws IOException {}

  void row(@Nullable Object[] values) throws IOException;

  default void end() throws IOException {}
}
