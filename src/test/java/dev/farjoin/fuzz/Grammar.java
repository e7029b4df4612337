package dev.farjoin.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The rules of {@code grammar.txt}, which explains their format. */
final class Grammar {
  /** The functions of the user's own that the rules call. */
  static final List<String> USER_FUNCTIONS =
      List.of(
          "CREATE FUNCTION user_ratio(a BIGINT, b BIGINT) RETURN NUMBER"
              + " AS CASE WHEN b <> 0 THEN a / b END",
          "CREATE FUNCTION user_twice(s VARCHAR) RETURN VARCHAR AS s || '-' || s",
          "CREATE FUNCTION user_rank(n BIGINT) RETURN INTEGER"
              + " AS (SELECT COUNT(*) FROM (VALUES (0), (2), (7)) v (m) WHERE m < n)",
          "CREATE FUNCTION user_hex(n BIGINT) RETURN VARCHAR"
              + " DETERMINISTIC LANGUAGE JAVA NAME 'java.lang.Long.toHexString'",
          "CREATE FUNCTION user_sign(n BIGINT) RETURN INTEGER"
              + " LANGUAGE JAVA NAME 'java.lang.Long.signum'");

  private static final Pattern HOLE = Pattern.compile("\\{([^0-9}][^}]*|[^}]*\\|[^}]*)}");
  private static final ListMultimap<String, Rule> RULES = read();

  /**
   * One way to make something.
   *
   * @param text with its holes numbered
   * @param holes what fills each
   */
  record Rule(String text, String postgres, List<String> holes) {}

  private Grammar() {}

  /** Each rule as often as its weight. */
  static List<Rule> rules(String name) {
    return RULES.get(name);
  }

  static List<Rule> all() {
    return List.copyOf(RULES.values());
  }

  private static ListMultimap<String, Rule> read() {
    ListMultimap<String, Rule> rules = ArrayListMultimap.create();
    String name = "";
    for (String line : lines()) {
      if (line.startsWith("[")) {
        name = line.substring(1, line.length() - 1);
      } else if (!line.isBlank() && !line.startsWith("#")) {
        List<String> parts = Splitter.on(" => ").trimResults().splitToList(line.substring(2));
        List<String> holes = new ArrayList<>();
        String text =
            HOLE.matcher(parts.get(0))
                .replaceAll(
                    hole -> {
                      holes.add(hole.group(1));
                      return "{" + (holes.size() - 1) + "}";
                    });
        String postgres = parts.size() == 1 ? text : parts.get(1);
        for (int i = 0; i < line.charAt(0) - '0'; i++) {
          rules.put(name, new Rule(text, postgres.equals("-") ? null : postgres, holes));
        }
      }
    }
    return rules;
  }

  private static List<String> lines() {
    try {
      return Resources.readLines(Resources.getResource(Grammar.class, "grammar.txt"), UTF_8);
    } catch (IOException cause) {
      throw new UncheckedIOException(cause);
    }
  }
}
