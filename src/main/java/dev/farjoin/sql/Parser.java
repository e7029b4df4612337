package dev.farjoin.sql;

import dev.farjoin.error.Failure;

/** Reads statements. Every error is a {@link Failure} that shows no password. */
public final class Parser {
  private Parser() {}

  /** Parses one statement, with or without its semicolon. */
  public static Parsed parse(String text) {
    throw Failure.unsupported("parsing");
  }

  /** Parses a query or an expression, such as the stored text of a view or a default. */
  public static Fragment fragment(String text) {
    throw Failure.unsupported("parsing");
  }

  /** Parses a name such as {@code scott.emp@syd}. */
  public static ObjectName objectName(String text) {
    throw Failure.unsupported("parsing");
  }

  static boolean continuesBegin(Lexeme next) {
    return next.sort() == Lexeme.Sort.END
        || next.isAny(";", "/", "WORK", "TRANSACTION", "READ", "ISOLATION");
  }
}
