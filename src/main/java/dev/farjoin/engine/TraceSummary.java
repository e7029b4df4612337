package dev.farjoin.engine;

import dev.farjoin.explain.TraceText;
import dev.farjoin.file.FileErrors;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What {@code farjoin trace FILE} prints. */
public final class TraceSummary {
  private TraceSummary() {}

  public static List<String> lines(Path trace) {
    try (BufferedReader reader = Files.newBufferedReader(trace)) {
      return TraceText.summarise(reader, trace.toString());
    } catch (IOException e) {
      throw FileErrors.failure("read", trace, e);
    }
  }
}
