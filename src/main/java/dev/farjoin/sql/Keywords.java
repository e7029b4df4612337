package dev.farjoin.sql;

import static dev.farjoin.sql.GrammarConstants.BINARY_STRING_LITERAL;
import static dev.farjoin.sql.GrammarConstants.EOF;
import static dev.farjoin.sql.GrammarConstants.FUNCTION_NAME;
import static dev.farjoin.sql.GrammarConstants.HOOK;
import static dev.farjoin.sql.GrammarConstants.IDENTIFIER;
import static dev.farjoin.sql.GrammarConstants.NE;
import static dev.farjoin.sql.GrammarConstants.OTHER_OPERATOR;
import static dev.farjoin.sql.GrammarConstants.QUOTE;
import static dev.farjoin.sql.GrammarConstants.QUOTED_IDENTIFIER;
import static dev.farjoin.sql.GrammarConstants.QUOTED_STRING;
import static dev.farjoin.sql.GrammarConstants.SPECIAL_FORM;
import static dev.farjoin.sql.GrammarConstants.UNSIGNED_INTEGER_LITERAL;
import static dev.farjoin.sql.GrammarConstants.tokenImage;

import dev.farjoin.sql.Lexeme.Sort;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides what each token is to the grammar. Few words are reserved; the rest are keywords only
 * among neighbours that make them so, and are names elsewhere.
 */
final class Keywords {
  private static final Set<String> RESERVED =
      Set.of(
          "ALL",
          "AND",
          "AS",
          "BETWEEN",
          "CASE",
          "CROSS",
          "DEFAULT",
          "DISTINCT",
          "ELSE",
          "EXCEPT",
          "EXISTS",
          "FALSE",
          "FROM",
          "HAVING",
          "IN",
          "INNER",
          "INTERSECT",
          "IS",
          "JOIN",
          "LATERAL",
          "LIKE",
          "NATURAL",
          "NOT",
          "NULL",
          "ON",
          "OR",
          "SELECT",
          "TABLE",
          "THEN",
          "TRUE",
          "UNION",
          "USING",
          "WHEN",
          "WHERE",
          "WITH");
  private static final Set<String> SYMBOLS =
      Set.of(
          "(", ")", "{", "}", ",", ".", "=", "<>", "<", "<=", ">", ">=", "+", "-", "*", "/", "%",
          "::");
  private static final Map<String, Integer> KINDS = kindsByImage();

  private final List<Lexeme> lexemes;
  private final int[] kinds;
  private int index;
  private int openCases;

  /** For each open parenthesis, whether it is POSITION's, where IN is no operator. */
  private final Deque<Boolean> parentheses = new ArrayDeque<>();

  /** For each depth of parentheses, whether a select list is being read there. */
  private final BitSet selectLists = new BitSet();

  private Keywords(List<Lexeme> lexemes) {
    this.lexemes = lexemes;
    this.kinds = new int[lexemes.size()];
  }

  /** The grammar's kind of each lexeme. */
  static int[] classify(List<Lexeme> lexemes) {
    Keywords reader = new Keywords(lexemes);
    for (; reader.index < lexemes.size(); reader.index++) {
      reader.kinds[reader.index] = reader.kind(lexemes.get(reader.index));
    }
    return reader.kinds;
  }

  private int kind(Lexeme lexeme) {
    if (lexeme.is("(")) {
      parentheses.push(near(-1).is("POSITION"));
    } else if (lexeme.is(")")) {
      selectLists.clear(parentheses.size());
      parentheses.poll();
    } else if (lexeme.isAny("SELECT", "FROM") && !near(-1).is("DISTINCT")) {
      selectLists.set(parentheses.size(), lexeme.is("SELECT"));
    } else if (lexeme.is("IN") && Boolean.TRUE.equals(parentheses.peek())) {
      return QUOTE;
    }
    return switch (lexeme.sort()) {
      case WORD -> word(lexeme.upper());
      case QUOTED_NAME -> startsCall() ? FUNCTION_NAME : QUOTED_IDENTIFIER;
      case STRING -> QUOTED_STRING;
      case HEX_STRING -> BINARY_STRING_LITERAL;
      case NUMBER -> startsDuration() ? SPECIAL_FORM : UNSIGNED_INTEGER_LITERAL;
      case BIND -> HOOK;
      case SYMBOL -> symbol(lexeme.value());
      case END -> EOF;
      case HINT, UNCLOSED -> QUOTE;
    };
  }

  /** As in {@code d + 30 days}. At the end of a select item the word is the item's alias. */
  private boolean startsDuration() {
    return near(-1).isAny("+", "-")
        && SpecialForms.isUnit(near(1))
        && (!selectLists.get(parentheses.size())
            || near(2).isAny("AS", "AND", "OR", "WHEN", "THEN", "ELSE", "END")
            || (near(2).sort() == Sort.SYMBOL && !near(2).isAny(",", ")", ";", "/")));
  }

  private static int symbol(String symbol) {
    return switch (symbol) {
      case "!=", "^=" -> NE;
      case "||", "~", "~*", "!~", "!~*" -> OTHER_OPERATOR;
      default -> SYMBOLS.contains(symbol) ? KINDS.getOrDefault(symbol, QUOTE) : QUOTE;
    };
  }

  private int word(String word) {
    if (near(-1).is(".")) {
      return IDENTIFIER;
    }
    if (RESERVED.contains(word) || isKeywordHere(word)) {
      openCases += word.equals("CASE") ? 1 : word.equals("END") ? -1 : 0;
      return switch (word) {
        case "DEFAULT" -> GrammarConstants.DEFAULT_VALUE;
        case "UNIQUE" -> GrammarConstants.DISTINCT;
        default -> KINDS.getOrDefault(word, IDENTIFIER);
      };
    }
    if (SpecialForms.starts(word, near(1), near(2))) {
      return SPECIAL_FORM;
    }
    return startsCall() ? FUNCTION_NAME : IDENTIFIER;
  }

  private boolean isKeywordHere(String word) {
    Lexeme before = near(-1);
    Lexeme after = near(1);
    return switch (word) {
      case "GROUP", "ORDER", "PARTITION" -> after.is("BY");
      case "BY" -> before.isAny("GROUP", "ORDER", "PARTITION");
      case "END" -> openCases > 0 && followsOperand();
      case "LEFT", "RIGHT", "FULL" -> after.isAny("JOIN", "OUTER");
      case "OUTER" -> after.isAny("JOIN", "APPLY");
      case "APPLY" -> before.isAny("CROSS", "OUTER");
      case "MINUS" -> followsOperand() && after.isAny("SELECT", "(", "ALL", "DISTINCT", "VALUES");
      case "LIMIT", "OFFSET" ->
          (followsOperand() || before.is("ALL"))
              && (startsOperand(after) || after.isAny("ALL", "-"));
      case "FETCH" -> after.isAny("FIRST", "NEXT");
      case "WINDOW" -> followsOperand() && near(2).is("AS") && near(3).is("(");
      case "QUALIFY" -> followsOperand() && startsOperand(after);
      case "VALUES" ->
          isValue(after)
              || after.isAny("(", "ROW")
              || SpecialForms.starts(after.upper(), near(2), near(3));
      case "RECURSIVE" -> before.is("WITH") && !after.isAny("AS", "(");
      case "UNIQUE" -> before.is("SELECT");
      case "ROLLUP", "CUBE" -> after.is("(");
      case "GROUPING" -> after.is("SETS");
      case "SETS" -> before.is("GROUPING");
      case "ROWS", "RANGE" ->
          (followsOperand() || (before.is("(") && near(-2).isAny("OVER", "AS")))
              && (isValue(after) || after.isAny("BETWEEN", "UNBOUNDED", "CURRENT", "INTERVAL"));
      case "CURRENT" -> after.is("ROW");
      case "ROW" -> before.is("CURRENT");
      case "UNBOUNDED" -> after.isAny("PRECEDING", "FOLLOWING");
      case "PRECEDING", "FOLLOWING" ->
          (followsOperand() || before.is("UNBOUNDED")) && after.isAny("AND", ")", "EXCLUDE");
      case "ESCAPE" -> followsOperand() && isValue(after);
      case "ILIKE" -> (followsOperand() || before.is("NOT")) && startsOperand(after);
      case "SIMILAR" -> after.is("TO");
      case "TO" -> before.is("SIMILAR");
      case "ANY", "SOME" -> after.is("(") && before.sort() == Sort.SYMBOL;
      case "UNKNOWN" -> before.is("IS") || (before.is("NOT") && near(-2).is("IS"));
      case "SYMMETRIC" -> before.is("BETWEEN") && !after.is("AND");
      default -> false;
    };
  }

  private boolean followsOperand() {
    int kind = index == 0 ? EOF : kinds[index - 1];
    return isValue(near(-1))
        || near(-1).isAny(")", "}", "@!", "NULL", "TRUE", "FALSE", "UNKNOWN")
        || kind == IDENTIFIER
        || kind == QUOTED_IDENTIFIER
        || kind == GrammarConstants.END;
  }

  private static boolean startsOperand(Lexeme lexeme) {
    return isValue(lexeme)
        || lexeme.isAny("(", "NOT", "CASE", "NULL")
        || (lexeme.isName() && !RESERVED.contains(lexeme.upper()));
  }

  private static boolean isValue(Lexeme lexeme) {
    return switch (lexeme.sort()) {
      case NUMBER, STRING, HEX_STRING, BIND -> true;
      default -> false;
    };
  }

  /** Whether a name, maybe with dots, starts here and is followed by arguments. */
  private boolean startsCall() {
    int ahead = 1;
    while (near(ahead).is(".") && near(ahead + 1).isName()) {
      ahead += 2;
    }
    return near(ahead).is("(") && !(near(ahead + 1).is("+") && near(ahead + 2).is(")"));
  }

  /** A neighbour; past either end, the END. */
  private Lexeme near(int distance) {
    int at = index + distance;
    return lexemes.get(at < 0 || at >= lexemes.size() ? lexemes.size() - 1 : at);
  }

  private static Map<String, Integer> kindsByImage() {
    Map<String, Integer> kinds = new HashMap<>();
    for (int kind = 0; kind < tokenImage.length; kind++) {
      String image = tokenImage[kind];
      if (image.charAt(0) == '"') {
        kinds.putIfAbsent(image.substring(1, image.length() - 1), kind);
      }
    }
    return kinds;
  }
}
