package dev.farjoin.engine;

import dev.farjoin.algebra.Type;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the parts of results that hold nothing open. */
final class Results {
  private record Count(String tag, long updateCount) implements Result {
    @Override
    public List<Heading> columns() {
      return List.of();
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      return null;
    }

    @Override
    public void close() {}
  }

  private Results() {}

  static Result count(String tag, long written) {
    return new Count(tag, written);
  }

  static List<Heading> texts(String... names) {
    return Arrays.stream(names).map(name -> new Heading(name, Type.TEXT)).toList();
  }

  static @Nullable Object[] row(@Nullable Object... values) {
    return values;
  }
}
