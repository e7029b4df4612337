package dev.farjoin.sql;

import dev.farjoin.error.Failure;
import dev.farjoin.sql.Lexeme.Sort;
import java.util.List;

/** A token as the generated grammar sees it. Its column is its position in the statement. */
final class LinkedToken extends Token {
  private final Tokens owner;
  private final Lexeme lexeme;
  private String hints = "";

  private LinkedToken(Tokens owner, Lexeme lexeme, int kind) {
    this.owner = owner;
    this.lexeme = lexeme;
    this.kind = kind;
    image = lexeme.value();
    beginLine = 1;
    endLine = 1;
    beginColumn = lexeme.start() + 1;
    endColumn = Math.max(beginColumn, lexeme.end());
  }

  /** Links all of a statement's tokens after an empty one, which it returns. The last repeats. */
  static LinkedToken chain(String text, Tokens owner, BindNumbers binds) {
    Limits.check(text.length(), Limits.CHARACTERS, "characters in a statement");
    List<Lexeme> all = Lexer.read(text, Limits.TOKENS);
    checkShape(all);
    int[] kinds = Keywords.classify(all.stream().filter(one -> one.sort() != Sort.HINT).toList());
    boolean secret = all.get(0).isAny("CREATE", "ALTER") && Script.secretStart(text) >= 0;
    LinkedToken head = new LinkedToken(owner, new Lexeme(Sort.END, "", 0, 0), GrammarConstants.EOF);
    LinkedToken last = head;
    int index = 0;
    for (Lexeme lexeme : all) {
      if (lexeme.sort() == Sort.HINT) {
        last.hints = lexeme.value();
        continue;
      }
      LinkedToken token = new LinkedToken(owner, lexeme, kinds[index++]);
      if (lexeme.sort() == Sort.BIND && secret) {
        // It is part of a bare password.
        token.kind = GrammarConstants.QUOTE;
      } else if (lexeme.sort() == Sort.BIND) {
        token.image = Integer.toString(binds.number(lexeme));
      }
      last.next = token;
      last = token;
    }
    last.next = last;
    return head;
  }

  private static void checkShape(List<Lexeme> all) {
    int depth = 0;
    for (Lexeme lexeme : all) {
      depth += lexeme.is("(") ? 1 : lexeme.is(")") ? -1 : 0;
      Limits.check(depth, Limits.NESTING, "levels of parentheses");
      if (lexeme.sort() == Sort.UNCLOSED) {
        throw new Failure("42601", "this " + lexeme.value() + " is never closed")
            .at(lexeme.start() + 1);
      }
      if (lexeme.sort() == Sort.QUOTED_NAME && lexeme.value().isEmpty()) {
        throw new Failure("42601", "a quoted name cannot be empty").at(lexeme.start() + 1);
      }
    }
  }

  Tokens owner() {
    return owner;
  }

  Lexeme lexeme() {
    return lexeme;
  }

  /** The text of the hint comment that follows it, or empty. */
  String hints() {
    return hints;
  }
}
