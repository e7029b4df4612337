package dev.farjoin.algebra;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An optimizer hint, from any query block of a statement.
 *
 * @param text as the user wrote it
 * @param name in upper case
 * @param block the tables in the FROM of the hint's query block, at any depth
 * @param problem why it is malformed, or null
 */
public record Hint(
    String text,
    String name,
    List<Argument> arguments,
    Set<Source> block,
    @Nullable String problem) {

  /**
   * A word or number between the parentheses; query-block names such as {@code @"SET$1"} are left
   * out.
   *
   * @param sources the tables under the alias of that name; empty where there is no such alias
   */
  public record Argument(String word, Set<Source> sources) {}
}
