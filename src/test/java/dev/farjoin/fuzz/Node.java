package dev.farjoin.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A piece of a generated query, which keeps just enough structure to be shrunk. */
sealed interface Node {
  Node NOTHING = text("");

  /** Of a value; else null. */
  default Sort sort() {
    return null;
  }

  default List<Node> children() {
    return List.of();
  }

  default Node with(List<Node> children) {
    return this;
  }

  /**
   * Text in which {0}, {1} and so on stand for the children.
   *
   * @param postgres how PostgreSQL is asked for the same, or null where it cannot be
   */
  record Form(Sort sort, String text, String postgres, List<Node> children) implements Node {
    @Override
    public Node with(List<Node> children) {
      return new Form(sort, text, postgres, children);
    }
  }

  /** A list, which with its prefix vanishes when it is empty. */
  record Items(String prefix, String separator, List<Node> children) implements Node {
    @Override
    public Node with(List<Node> children) {
      return new Items(prefix, separator, children);
    }
  }

  /** What may be left out, together with every other part that has the same tag. */
  record Part(Object tag, Node child) implements Node {
    @Override
    public List<Node> children() {
      return List.of(child);
    }

    @Override
    public Node with(List<Node> children) {
      return new Part(tag, children.get(0));
    }
  }

  /** A query, which may be able to stand alone. */
  record Block(Node child) implements Node {
    @Override
    public List<Node> children() {
      return List.of(child);
    }

    @Override
    public Node with(List<Node> children) {
      return new Block(children.get(0));
    }
  }

  record Constant(Sort sort, Object value, boolean bound) implements Node {}

  /** A table or its view; a null link means the local copy. */
  record Source(String table, boolean view, Link link) implements Node {}

  static Node text(String text, Node... children) {
    return value(null, text, children);
  }

  static Node value(Sort sort, String text, Node... children) {
    return new Form(sort, text, text, List.of(children));
  }

  /** Text that PostgreSQL spells otherwise, or for null not at all. */
  static Node spelled(String text, String postgres, Node... children) {
    return new Form(null, text, postgres, List.of(children));
  }

  static Node optional(Node child) {
    return new Part(new Object(), child);
  }

  /** A list from which any item may be left out. */
  static Node anyOf(String prefix, String separator, List<Node> items) {
    return new Items(prefix, separator, items.stream().map(Node::optional).toList());
  }

  /** This node and all below it, parents first. */
  default Stream<Node> all() {
    return Stream.concat(Stream.of(this), children().stream().flatMap(Node::all));
  }

  /** Applies a change from the top down, and not within what it has changed. */
  default Node rewrite(UnaryOperator<Node> change) {
    Node changed = change.apply(this);
    if (!changed.equals(this)) {
      return changed;
    }
    List<Node> children = new ArrayList<>();
    children().forEach(child -> children.add(child.rewrite(change)));
    return with(children);
  }
}
