package dev.farjoin.sql;

import dev.farjoin.error.Failure;
import dev.farjoin.sql.Syntax.OrderKey;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Reads a function call, with the clauses that aggregates and window functions take. */
final class CallParser {
  private final Tokens in;
  private boolean ignoreNulls;

  CallParser(Tokens in) {
    this.in = in;
  }

  /** Reads on from the first part of the function's name. */
  SqlNode call() {
    ObjectName name = in.restOfObjectName();
    in.expect("(");
    boolean distinct = !in.take("ALL") && in.takeAny("DISTINCT", "UNIQUE") != null;
    boolean star = name.last().matches("count") && !distinct && in.take("*");
    List<SqlNode> args = new ArrayList<>();
    if (star || in.at(")")) {
      if (!star && name.last().matches("count")) {
        throw in.error("* or a value");
      }
    } else {
      args.addAll(name.last().matches("cursor") ? List.of(in.query()) : in.list(this::argument));
    }
    List<OrderKey> order = in.at("ORDER BY") ? order() : List.of();
    if (in.take("SEPARATOR")) {
      args.add(in.expression());
    }
    in.refuse("ON OVERFLOW");
    in.expect(")");
    if (name.last().matches("nth_value")) {
      in.refuse("FROM LAST");
      in.take("FROM FIRST");
    }
    // Without OVER, the words belong to a call around this one.
    if (in.peek(3).is("OVER")) {
      nullTreatment();
    }
    if (order.isEmpty() && in.take("WITHIN GROUP (")) {
      order = order();
      in.expect(")");
    }
    List<OrderKey> keep = in.take("KEEP (") ? keep() : List.of();
    SqlNode filter = null;
    if (in.take("FILTER ( WHERE")) {
      filter = in.expression();
      in.expect(")");
    }
    SqlNode over = in.take("OVER") ? window() : null;
    Syntax call =
        name.last().matches("row") && name.path().size() == 1 && !args.isEmpty()
            ? new Syntax.Row(args)
            : new Syntax.Call(name, args, distinct, order, keep, ignoreNulls, filter, over);
    return Syntax.node(call, new SqlParserPos(1, name.position()));
  }

  private SqlNode argument() {
    if (in.peek(2).is("=>")) {
      throw Failure.unsupported("naming an argument with =>").at(in.peek().start() + 1);
    }
    SqlNode argument = in.expression();
    nullTreatment();
    return argument;
  }

  private void nullTreatment() {
    ignoreNulls |= "IGNORE NULLS".equals(in.takeAny("IGNORE NULLS", "RESPECT NULLS"));
  }

  private List<OrderKey> keep() {
    in.expect("DENSE_RANK");
    boolean last = in.expectAny("FIRST", "LAST").equals("LAST");
    List<OrderKey> keys = order();
    in.expect(")");
    return keys.stream()
        .map(key -> new OrderKey(key.value(), key.descending() != last, key.nullsFirst() != last))
        .toList();
  }

  private List<OrderKey> order() {
    return in.read(grammar -> grammar.OrderBy(true)).stream()
        .map(key -> Syntax.of(key, OrderKey.class))
        .toList();
  }

  private SqlNode window() {
    if (!in.at("(")) {
      return in.read(Grammar::SimpleIdentifier);
    }
    try {
      return in.read(Grammar::WindowSpecification);
    } catch (Failure stopped) {
      in.refuse("EXCLUDE", "GROUPS");
      throw stopped;
    }
  }
}
