package dev.farjoin.sql;

import dev.farjoin.sql.Lexeme.Sort;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Splits text into statements, at semicolons and at lines that hold only a slash. */
public final class Script {
  /**
   * One statement, from its first token to its last.
   *
   * @param offset where it starts in the script
   * @param terminated whether a semicolon or a slash ended it
   */
  public record Piece(String text, int offset, boolean terminated) {
    /** The text may hold a password. */
    @Override
    public String toString() {
      return redact(text);
    }
  }

  private static final Pattern SECRET =
      Pattern.compile("(?i)identif|password|passwd|pwd|secret|token|jdbc:|://");

  private Script() {}

  /** The statements; blanks and comments between them are dropped. */
  public static List<Piece> split(String script) {
    List<Lexeme> tokens = Lexer.read(script);
    List<Piece> pieces = new ArrayList<>();
    int first = 0;
    int depth = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Lexeme token = tokens.get(i);
      boolean last = token.sort() == Sort.END;
      if (last || (token.is(";") && depth == 0) || isLoneSlash(script, token)) {
        if (i > first) {
          int start = tokens.get(first).start();
          pieces.add(new Piece(script.substring(start, tokens.get(i - 1).end()), start, !last));
        }
        first = i + 1;
        depth = 0;
      } else if (depth > 0) {
        depth += nesting(tokens, i);
      } else if (token.is("BEGIN") && opensBody(tokens, first, i)) {
        depth = 1;
      }
    }
    return pieces;
  }

  /** Whether a shell may run this input: no statement, quote or comment in it is left open. */
  public static boolean isComplete(String input) {
    return split(input).stream().allMatch(Piece::terminated);
  }

  /** Whether the text may hold a password, even if it is misspelled, and so must not be kept. */
  public static boolean holdsPassword(String text) {
    return split(text).stream().anyMatch(piece -> secretStart(piece.text()) >= 0);
  }

  /** The text, fit for a log: a statement is cut where a password may begin. */
  public static String redact(String text) {
    for (Piece piece : split(text)) {
      int start = secretStart(piece.text());
      if (start >= 0) {
        return text.substring(0, piece.offset() + start) + "***";
      }
    }
    return text;
  }

  /** The offset in one statement from which a password may stand, or -1. */
  static int secretStart(String statement) {
    List<Lexeme> tokens = Lexer.read(statement);
    Lexeme verb = tokens.get(0).is("EXPLAIN") ? tokens.get(1) : tokens.get(0);
    if (verb.isAny("SELECT", "WITH", "VALUES", "(", "INSERT", "UPDATE", "DELETE", "MERGE")) {
      return afterIdentifiedBy(tokens);
    }
    for (int i = 0; i + 1 < tokens.size(); i++) {
      Lexeme token = tokens.get(i);
      if (i <= 5 && token.isAny("TABLE", "VIEW", "FUNCTION", "INDEX", "SYNONYM")) {
        return afterIdentifiedBy(tokens);
      }
      if (token.isAny("LINK", "USER", "ROLE") && !verb.isAny("DROP", "GRANT", "REVOKE", "SHOW")) {
        if (i + 3 < tokens.size()) {
          return tokens.get(i + 2).start();
        }
      } else if (token.isAny("CONNECT", "USING")
          || (!verb.isAny("COPY", "DESCRIBE", "DROP")
              && SECRET.matcher(statement).region(token.start(), token.end()).find())) {
        return token.start();
      }
    }
    return -1;
  }

  /** A forgotten semicolon can join a link's definition to a harmless statement. */
  private static int afterIdentifiedBy(List<Lexeme> tokens) {
    for (int i = 0; i + 2 < tokens.size(); i++) {
      if ((tokens.get(i).is("IDENTIFIED") && tokens.get(i + 1).is("BY"))
          || (tokens.get(i).is("DATABASE") && tokens.get(i + 1).is("LINK"))
          || (tokens.get(i).isAny("CREATE", "ALTER") && tokens.get(i + 1).is("USER"))) {
        return tokens.get(i + 2).start();
      }
    }
    return -1;
  }

  /** Whether this BEGIN starts a function's body or an anonymous block, not a transaction. */
  private static boolean opensBody(List<Lexeme> tokens, int first, int begin) {
    return begin == first
        ? !continuesBegin(tokens.get(begin + 1))
        : tokens.get(first).is("CREATE") && tokens.get(begin - 1).isAny("IS", "AS");
  }

  /** Whether BEGIN starts a transaction when this token follows it. */
  static boolean continuesBegin(Lexeme next) {
    return next.sort() == Sort.END
        || next.isAny(";", "/", "WORK", "TRANSACTION", "READ", "ISOLATION");
  }

  private static int nesting(List<Lexeme> tokens, int i) {
    Lexeme token = tokens.get(i);
    if (token.is("END")) {
      return tokens.get(i + 1).isAny("IF", "LOOP") ? 0 : -1;
    }
    return token.isAny("BEGIN", "CASE") && !tokens.get(i - 1).is("END") ? 1 : 0;
  }

  private static boolean isLoneSlash(String script, Lexeme token) {
    return token.is("/")
        && blankToLineEnd(script, token.start() - 1, -1)
        && blankToLineEnd(script, token.end(), 1);
  }

  private static boolean blankToLineEnd(String script, int from, int step) {
    int i = from;
    while (i >= 0 && i < script.length() && " \t".indexOf(script.charAt(i)) >= 0) {
      i += step;
    }
    return i < 0 || i >= script.length() || "\r\n".indexOf(script.charAt(i)) >= 0;
  }
}
