package dev.farjoin.site.common;

import java.util.regex.Pattern;

/** Respells the portable patterns of REGEXP_LIKE for Java's and Perl's kind of engine. */
public final class Regexes {
  private static final Pattern REPEATED_GROUP = Pattern.compile("\\)[*+{]");

  private Regexes() {}

  /** Whether no group repeats, which could overflow such an engine's stack or take it for ever. */
  public static boolean isFlat(Object pattern) {
    return !REPEATED_GROUP.matcher((String) pattern).find();
  }

  /** There {@code $} also matches before a last line break, and brackets can nest and intersect. */
  public static String perlStyle(String pattern) {
    StringBuilder spelled = new StringBuilder();
    int firstMember = -1;
    int at = 0;
    while (at < pattern.length()) {
      char c = pattern.charAt(at++);
      boolean inBrackets = firstMember >= 0;
      if (c == '\\' && at < pattern.length()) {
        spelled.append(c).append(pattern.charAt(at++));
      } else if (!inBrackets) {
        firstMember = c != '[' ? -1 : pattern.startsWith("^", at) ? at + 1 : at;
        spelled.append(c == '$' ? "\\z" : String.valueOf(c));
      } else if (c == ']' && at - 1 > firstMember) {
        firstMember = -1;
        spelled.append(c);
      } else {
        spelled.append("[]&".indexOf(c) >= 0 ? "\\" : "").append(c);
      }
    }
    return spelled.toString();
  }
}
