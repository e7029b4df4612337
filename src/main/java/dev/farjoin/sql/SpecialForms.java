package dev.farjoin.sql;

import dev.farjoin.error.Failure;
import dev.farjoin.sql.Lexeme.Sort;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Reads the operands that have keywords inside them, and spells most as ordinary calls. */
final class SpecialForms {
  private static final String[] UNITS = {
    "YEAR",
    "QUARTER",
    "MONTH",
    "WEEK",
    "DAY",
    "HOUR",
    "MINUTE",
    "SECOND",
    "MILLISECOND",
    "MICROSECOND"
  };

  private final Tokens in;
  private final SqlParserPos position;

  /** Starts after the form's first token. */
  SpecialForms(Tokens in) {
    this.in = in;
    this.position = new SqlParserPos(1, in.last().start() + 1);
  }

  /** Whether a word, in upper case, starts such a form when these tokens follow it. */
  static boolean starts(String word, Lexeme next, Lexeme then) {
    return switch (word) {
      case "CAST", "EXTRACT", "SUBSTRING", "POSITION", "TRIM", "TIMESTAMPADD", "TIMESTAMPDIFF" ->
          next.is("(");
      case "DATE", "TIME", "TIMESTAMP", "TIMESTAMPTZ" ->
          next.sort() == Sort.STRING || (next.isAny("WITH", "WITHOUT") && then.is("TIME"));
      case "DECIMAL", "NUMERIC", "INTEGER", "BIGINT", "REAL", "DOUBLE", "VARCHAR", "UUID" ->
          next.sort() == Sort.STRING;
      case "INTERVAL" ->
          next.sort() == Sort.STRING
              || next.sort() == Sort.NUMBER
              || next.sort() == Sort.BIND
              || next.is("(")
              || (next.is("-") && then.sort() == Sort.STRING)
              || (next.isName() && !next.isAny("AS", "AND", "OR") && then.isAny(UNITS));
      case "PRIOR" -> next.sort() == Sort.WORD && then.isAny("=", ".");
      case "ARRAY" -> next.isAny("[", "(");
      default -> false;
    };
  }

  static boolean isUnit(Lexeme word) {
    return Stream.of(UNITS).anyMatch(unit -> word.isAny(unit, unit + "S"));
  }

  SqlNode read() {
    if (in.last().sort() == Sort.NUMBER) {
      return node(new Syntax.Interval(node(new Syntax.Numeral(in.last().value())), units()));
    }
    String word = in.last().upper();
    return switch (word) {
      case "INTERVAL" -> interval();
      case "PRIOR", "ARRAY" -> throw Failure.unsupported(word).at(position.getColumnNum());
      default -> {
        if (!in.take("(")) {
          yield typedLiteral(word);
        }
        SqlNode form = insideParentheses(word);
        in.expect(")");
        yield form;
      }
    };
  }

  /** JDBC's {@code {d '...'}}, {@code {t '...'}}, {@code {ts '...'}} and {@code {fn ...}}. */
  SqlNode escape() {
    return switch (in.expectAny("d", "t", "ts", "fn")) {
      case "d" -> typedLiteral("DATE");
      case "t" -> typedLiteral("TIME");
      case "ts" -> typedLiteral("TIMESTAMP");
      default -> in.expression();
    };
  }

  private SqlNode insideParentheses(String word) {
    return switch (word) {
      case "CAST" -> cast();
      case "EXTRACT" -> call(word, List.of(field("FROM"), in.expression()));
      case "SUBSTRING" -> substring();
      case "POSITION" -> position();
      case "TRIM" -> trim();
      default -> {
        SqlNode unit = field(",");
        SqlNode first = in.expression();
        in.expect(",");
        yield call(word, List.of(unit, first, in.expression()));
      }
    };
  }

  private SqlNode typedLiteral(String base) {
    in.take("WITHOUT TIME ZONE");
    String name = in.take("WITH TIME ZONE") ? base + " WITH TIME ZONE" : base;
    String text = in.string();
    if (name.equals("TIMESTAMP") && text.matches(".*:.*([+-][0-9:]+|Z)")) {
      name = "TIMESTAMPTZ";
    }
    TypeName type = TypeName.of(name, List.of(), position.getColumnNum());
    return node(new Syntax.Cast(node(new Syntax.Text(text)), type));
  }

  private SqlNode interval() {
    boolean negative = in.take("-");
    SqlNode amount = in.read(Grammar::OneOperand);
    SqlNode interval = node(new Syntax.Interval(amount, units()));
    return negative ? SqlStdOperatorTable.UNARY_MINUS.createCall(position, interval) : interval;
  }

  private List<String> units() {
    List<String> units = new ArrayList<>();
    if (unit(units) && in.take("TO") && !unit(units)) {
      throw in.error("a unit of time");
    }
    return units;
  }

  private boolean unit(List<String> units) {
    for (String unit : UNITS) {
      if (in.takeAny(unit, unit + "S") != null) {
        units.add(unit);
        if (in.at("(")) {
          in.inParentheses(in::value);
        }
        return true;
      }
    }
    return false;
  }

  private SqlNode cast() {
    SqlNode value = in.expression();
    in.expect("AS");
    return node(conversion(value));
  }

  /** Reads the type that a value is cast to. */
  Syntax conversion(SqlNode value) {
    return in.take("INTERVAL")
        ? new Syntax.Interval(value, units())
        : new Syntax.Cast(value, new TypeParser(in).type());
  }

  private SqlNode field(String then) {
    SqlNode field = node(new Syntax.Text(in.value()));
    in.expect(then);
    return field;
  }

  private SqlNode substring() {
    List<SqlNode> args = new ArrayList<>(in.list(in::expression));
    if (args.size() == 1) {
      args.add(in.take("FROM") ? in.expression() : node(new Syntax.Numeral("1")));
      if (in.take("FOR")) {
        args.add(in.expression());
      }
    }
    return call("SUBSTRING", args);
  }

  private SqlNode position() {
    SqlNode sought = in.expression();
    in.expectAny("IN", ",");
    return call("INSTR", List.of(in.expression(), sought));
  }

  private SqlNode trim() {
    String side = in.takeAny("LEADING", "TRAILING", "BOTH");
    String name = "LEADING".equals(side) ? "LTRIM" : "TRAILING".equals(side) ? "RTRIM" : "BTRIM";
    if (in.take("FROM")) {
      return call(name, List.of(in.expression()));
    }
    List<SqlNode> args = in.list(in::expression);
    return call(
        name, args.size() == 1 && in.take("FROM") ? List.of(in.expression(), args.get(0)) : args);
  }

  /** The name is in the system's schema, so that no function of the user's can hide it. */
  private SqlNode call(String function, List<SqlNode> args) {
    int at = position.getColumnNum();
    ObjectName name =
        new ObjectName(List.of(new Name("sys", false, at), new Name(function, false, at)), null);
    return node(new Syntax.Call(name, args, false, List.of(), List.of(), false, null, null));
  }

  private SqlNode node(Syntax syntax) {
    return Syntax.node(syntax, position);
  }
}
