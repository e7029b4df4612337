package dev.farjoin.shell;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.utils.WCWidth;

/** Text for a terminal, on which control characters in data would move or recolour things. */
final class Cells {
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");
  private static final Pattern CONTROL_BUT_LAYOUT = Pattern.compile("[\\p{Cc}&&[^\\n\\t]]");

  private Cells() {}

  /** With every control character spelled out. */
  static String oneLine(String text) {
    return spell(CONTROL, text);
  }

  /** With its lines and tabs, and other control characters spelled out. */
  static String harmless(String text) {
    return spell(CONTROL_BUT_LAYOUT, text);
  }

  /** How many columns of a terminal the text takes. */
  static int width(String text) {
    return text.codePoints()
        .map(point -> point < 0x7F ? 1 : Math.max(0, WCWidth.wcwidth(point)))
        .sum();
  }

  private static String spell(Pattern controls, String text) {
    return controls
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(name(found.group().charAt(0))));
  }

  private static String name(char control) {
    return switch (control) {
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> String.format(Locale.ROOT, "\\x%02x", (int) control);
    };
  }
}
