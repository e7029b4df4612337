package dev.farjoin.shell;

import java.io.IOException;
import java.io.Writer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A result of one text column, as bare lines. */
record LinePrinter(Writer out) implements Printer {
  @Override
  public void row(@Nullable Object[] values) throws IOException {
    out.write(Cells.harmless(Objects.toString(values[0], "")) + "\n");
  }
}
