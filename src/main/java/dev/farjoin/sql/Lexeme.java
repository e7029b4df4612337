package dev.farjoin.sql;

import java.util.Locale;

/**
 * A token of SQL text.
 *
 * @param value without quotes and escapes
 * @param start the offset of its first character
 * @param end the offset after its last
 */
record Lexeme(Sort sort, String value, int start, int end) {
  enum Sort {
    WORD,
    QUOTED_NAME,
    STRING,
    HEX_STRING,
    NUMBER,
    BIND,
    HINT,
    SYMBOL,
    /** A quote or comment that is never closed; the value says which. */
    UNCLOSED,
    END
  }

  /** Whether it is this keyword or symbol. */
  boolean is(String text) {
    return (sort == Sort.WORD || sort == Sort.SYMBOL) && value.equalsIgnoreCase(text);
  }

  boolean isAny(String... texts) {
    for (String text : texts) {
      if (is(text)) {
        return true;
      }
    }
    return false;
  }

  String upper() {
    return value.toUpperCase(Locale.ROOT);
  }
}
