package dev.farjoin.bind;

import dev.farjoin.algebra.JavaFunction;
import dev.farjoin.algebra.JavaTableFunction;
import dev.farjoin.algebra.Table;
import dev.farjoin.algebra.Type;
import dev.farjoin.sql.Ddl;
import dev.farjoin.sql.Fragment;
import dev.farjoin.sql.ObjectName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What names mean to a statement. {@link Name#pick} applies the rule for matching them. */
public interface Namespace {
  /** What a name in FROM stands for, or null. An unknown link is for this method to report. */
  @Nullable Relation relation(ObjectName name);

  /** The names that {@link #relation} knows beside this unknown one, for a suggestion. */
  Collection<String> relationNames(ObjectName unknown);

  /** A user's or the system's function, or null; these hide built-in functions. */
  @Nullable Routine function(ObjectName name);

  Collection<String> functionNames();

  /** The rows of {@code FROM 'path' [WITH (options)]}. */
  Relation file(String path, Map<String, String> options);

  /** What DEFAULT means for a column that is written, or null for NULL. */
  @Nullable Fragment defaultOf(Table table, int field);

  /** Something that can stand in FROM. */
  sealed interface Relation {}

  /** A table, or a view that its own site expands. */
  record Stored(Table table) implements Relation {}

  /** A local view; the labels rename its columns, and may be none. */
  record View(String name, List<String> labels, Fragment query) implements Relation {}

  /** Another name for a relation. */
  record Synonym(String name, ObjectName target) implements Relation {}

  /** Rows that Java makes, such as a system view's; the function gets no arguments. */
  record Generated(JavaTableFunction function, List<Table.Field> fields) implements Relation {}

  /** Something that can be called. */
  sealed interface Routine {}

  /** A scalar or table function written in SQL, which is inlined. */
  record Inlined(Ddl.CreateFunction definition) implements Routine {}

  /** A scalar function written in Java. */
  record JavaScalar(JavaFunction function) implements Routine {}

  /**
   * A table function written in Java.
   *
   * @param parameters the types of its scalar arguments, of which those left out are NULL
   * @param cursors how many CURSOR arguments it takes
   */
  record JavaTable(
      JavaTableFunction function, List<Type> parameters, int cursors, List<Table.Field> fields)
      implements Routine {}
}
