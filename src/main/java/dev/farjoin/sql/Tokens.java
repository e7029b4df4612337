package dev.farjoin.sql;

import dev.farjoin.error.Failure;
import dev.farjoin.sql.Lexeme.Sort;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.jspecify.annotations.Nullable;

/**
 * One statement's tokens, read in turn by the generated grammar and the parsers written in Java.
 * Phrases are keywords and symbols with spaces between.
 */
final class Tokens {
  private final String text;

  @SuppressWarnings("NullAway") // All tokens are linked beforehand, so none is ever asked for.
  private final Grammar grammar = new Grammar((GrammarTokenManager) null);

  private final BindNumbers binds = new BindNumbers();

  /** A production of the grammar. */
  interface Production<T> {
    T read(Grammar grammar) throws ParseException;
  }

  Tokens(String text) {
    this.text = text;
    grammar.token = LinkedToken.chain(text, this, binds);
    grammar.setConformance(SqlConformanceEnum.LENIENT);
  }

  List<String> parameters() {
    return binds.names();
  }

  <T> T read(Production<T> production) {
    try {
      return production.read(grammar);
    } catch (ParseException unexpected) {
      throw unexpected();
    } catch (CalciteContextException misplaced) {
      throw errorAt(misplaced.getPosColumn(), null);
    }
  }

  SqlNode expression() {
    return read(Grammar::WholeExpression);
  }

  SqlNode query() {
    return read(Grammar::WholeQuery);
  }

  Fragment fragment(Supplier<SqlNode> part) {
    int start = peek().start();
    return new Fragment(part.get(), textFrom(start));
  }

  /** The source from an offset to the end of the last token taken. */
  String textFrom(int start) {
    return text.substring(start, last().end());
  }

  String textAt(Lexeme lexeme) {
    return text.substring(lexeme.start(), lexeme.end());
  }

  /** The hint comment after the last token taken, or empty. */
  String hints() {
    return ((LinkedToken) grammar.token).hints();
  }

  Lexeme last() {
    return ((LinkedToken) grammar.token).lexeme();
  }

  Lexeme peek() {
    return peek(1);
  }

  Lexeme peek(int ahead) {
    return ((LinkedToken) grammar.getToken(ahead)).lexeme();
  }

  SqlParserPos nextPosition() {
    return new SqlParserPos(1, peek().start() + 1);
  }

  Lexeme next() {
    return ((LinkedToken) grammar.getNextToken()).lexeme();
  }

  boolean at(String phrase) {
    return length(phrase) > 0;
  }

  boolean take(String phrase) {
    int length = length(phrase);
    for (int i = 0; i < length; i++) {
      next();
    }
    return length > 0;
  }

  /** How many tokens the phrase matches here: all of its words, or 0. */
  private int length(String phrase) {
    int count = 0;
    for (int start = 0; start < phrase.length(); ) {
      int space = phrase.indexOf(' ', start);
      int end = space < 0 ? phrase.length() : space;
      if (!peek(++count).is(phrase.substring(start, end))) {
        return 0;
      }
      start = end + 1;
    }
    return count;
  }

  /** Takes the first of the phrases that stands here, and returns it, or else null. */
  @Nullable String takeAny(String... phrases) {
    for (String phrase : phrases) {
      if (take(phrase)) {
        return phrase;
      }
    }
    return null;
  }

  void expect(String phrase) {
    expectAny(phrase);
  }

  String expectAny(String... phrases) {
    String taken = takeAny(phrases);
    if (taken == null) {
      throw error(String.join(" or ", phrases));
    }
    return taken;
  }

  /** Refuses, by name, any of these phrases that stands here. */
  void refuse(String... phrases) {
    for (String phrase : phrases) {
      if (at(phrase)) {
        throw Failure.unsupported(phrase.replace(" (", "")).at(peek().start() + 1);
      }
    }
  }

  /** Whether a query starts here, rather than a join or a list. */
  boolean atQuery() {
    if (!at("(")) {
      return startsQuery(grammar.getToken(1));
    }
    Token token = grammar.getToken(2);
    if (!startsQuery(token)) {
      return false;
    }
    for (int depth = 1; depth > 0 && token.kind != GrammarConstants.EOF; token = token.next) {
      depth +=
          token.kind == GrammarConstants.LPAREN
              ? 1
              : token.kind == GrammarConstants.RPAREN ? -1 : 0;
    }
    return switch (token.kind) {
      case GrammarConstants.UNION,
          GrammarConstants.INTERSECT,
          GrammarConstants.EXCEPT,
          GrammarConstants.SET_MINUS,
          GrammarConstants.ORDER,
          GrammarConstants.LIMIT,
          GrammarConstants.OFFSET,
          GrammarConstants.FETCH ->
          true;
      default -> false;
    };
  }

  private static boolean startsQuery(Token token) {
    return token.kind == GrammarConstants.LPAREN
        ? startsQuery(token.next)
        : token.kind == GrammarConstants.SELECT
            || token.kind == GrammarConstants.WITH
            || token.kind == GrammarConstants.VALUES;
  }

  /** An alias without AS, or null. */
  @Nullable Name optionalName() {
    boolean clause =
        peek().isAny("SET", "FOR", "INTO", "RETURNING")
            || at("CONNECT BY")
            || at("START WITH")
            || at("MODEL DIMENSION")
            || at("MODEL PARTITION");
    return atName() && !clause ? anyWord() : null;
  }

  private boolean atName() {
    return isName(grammar.getToken(1));
  }

  private static boolean isName(Token token) {
    return switch (token.kind) {
      case GrammarConstants.IDENTIFIER,
          GrammarConstants.QUOTED_IDENTIFIER,
          GrammarConstants.FUNCTION_NAME,
          GrammarConstants.SPECIAL_FORM ->
          true;
      default -> false;
    };
  }

  Name name() {
    if (!atName()) {
      throw error("a name");
    }
    return anyWord();
  }

  /** A name, where a reserved word is one too. */
  Name anyWord() {
    if (!peek().isName()) {
      throw error("a name");
    }
    next();
    return lastName();
  }

  Name lastName() {
    return new Name(last().value(), last().sort() == Sort.QUOTED_NAME, last().start() + 1);
  }

  /** Names in parentheses, or none. */
  List<Name> optionalNames() {
    return at("(") ? inParentheses(this::name) : List.of();
  }

  ObjectName objectName() {
    name();
    return restOfObjectName();
  }

  /** Reads on from a name's first part, which was just taken. */
  ObjectName restOfObjectName() {
    List<Name> path = new ArrayList<>(List.of(lastName()));
    while (take(".")) {
      path.add(anyWord());
    }
    take("@!");
    return new ObjectName(path, take("@") ? linkName() : null);
  }

  /** A link's name, with any domain and qualifier. */
  Name linkName() {
    Name first = anyWord();
    StringBuilder whole = new StringBuilder(first.text());
    while (takeAny(".", "@") != null) {
      whole.append(last().value()).append(anyWord().text());
    }
    return new Name(whole.toString(), first.quoted(), first.position());
  }

  String string() {
    if (peek().sort() != Sort.STRING) {
      throw error("a string in single quotes");
    }
    return next().value();
  }

  <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (take(","));
    return items;
  }

  <T> List<T> inParentheses(Supplier<T> item) {
    expect("(");
    List<T> items = list(item);
    expect(")");
    return items;
  }

  /** {@code [WITH] (name [=] value, ...)}; a name alone is true. */
  Map<String, String> optionList() {
    take("WITH");
    expect("(");
    Map<String, String> options = new LinkedHashMap<>();
    do {
      Name name = anyWord();
      String value = take("=") || !peek().isAny(",", ")") ? value() : "true";
      if (options.put(name.text().toLowerCase(Locale.ROOT), value) != null) {
        throw new Failure("42601", "an option is given twice").at(name.position());
      }
    } while (take(","));
    expect(")");
    return options;
  }

  /** A setting's value: a string, a word, or a number with any sign and unit. */
  String value() {
    String sign = take("-") ? "-" : "";
    if (!peek().isName() && peek().sort() != Sort.STRING && peek().sort() != Sort.NUMBER) {
      throw error("a value");
    }
    return sign + next().value();
  }

  /** The grammar stops before an operator whose operand is amiss, but the fault is after it. */
  Failure unexpected() {
    boolean afterOperand =
        last().sort() != Sort.SYMBOL ? !last().isName() || isName(grammar.token) : last().is(")");
    if (afterOperand
        && peek()
            .isAny(
                "+", "-", "*", "/", "||", "=", "<>", "!=", "<", "<=", ">", ">=", ",", "AND", "OR",
                "IS", "IN", "LIKE", "BETWEEN")) {
      next();
    }
    return error(null);
  }

  /** A syntax error at the next token. */
  Failure error(@Nullable String expected) {
    return errorAt(peek().start() + 1, expected);
  }

  Failure errorAt(int position, @Nullable String expected) {
    int secret = Script.secretStart(text);
    String rest = text.substring(Math.max(0, position - 1));
    Lexeme found = Lexer.read(rest).get(0);
    String place;
    if (found.sort() == Sort.END) {
      place = " at the end of the statement";
    } else if (secret >= 0 && position > secret) {
      place = "";
    } else {
      place =
          " at "
              + Name.quote(
                  rest.substring(found.start(), Math.min(found.start() + 40, found.end())));
    }
    return new Failure(
            "42601", "syntax error" + place + (expected == null ? "" : ": expected " + expected))
        .at(position + found.start());
  }
}
