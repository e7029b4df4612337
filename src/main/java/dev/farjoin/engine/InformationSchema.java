package dev.farjoin.engine;

import dev.farjoin.algebra.SiteId;
import dev.farjoin.algebra.Table;
import dev.farjoin.algebra.Type;
import dev.farjoin.bind.Binder;
import dev.farjoin.bind.Binds;
import dev.farjoin.bind.Namespace;
import dev.farjoin.catalog.Entry;
import dev.farjoin.error.Failure;
import dev.farjoin.sql.Ddl;
import dev.farjoin.sql.Fragment;
import dev.farjoin.sql.Name;
import dev.farjoin.sql.ObjectName;
import dev.farjoin.sql.Parsed;
import dev.farjoin.sql.Parser;
import dev.farjoin.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The standard's views of the local catalog. Reading them contacts no link and opens no file. */
final class InformationSchema {
  private static final String NAME = "information_schema";
  private static final String CATALOG = "farjoin";
  private static final String LOCAL = "public";
  private static final String TABLE = "table_catalog table_schema table_name";
  private static final String CONSTRAINT = "constraint_catalog constraint_schema constraint_name ";

  static final List<SystemView> VIEWS =
      List.of(
          view("schemata", "catalog_name schema_name", InformationSchema::schemata),
          view("tables", TABLE + " table_type", InformationSchema::tables),
          view(
              "columns",
              TABLE
                  + " column_name #ordinal_position column_default is_nullable data_type"
                  + " #character_maximum_length #numeric_precision #numeric_scale",
              InformationSchema::columns),
          view("views", TABLE + " view_definition", InformationSchema::views),
          view(
              "routines",
              "routine_catalog routine_schema routine_name routine_type data_type routine_body"
                  + " routine_definition",
              InformationSchema::routines),
          view(
              "table_constraints",
              CONSTRAINT + TABLE + " constraint_type",
              InformationSchema::constraints),
          view(
              "key_column_usage",
              CONSTRAINT + TABLE + " column_name #ordinal_position",
              InformationSchema::keyColumns));

  private InformationSchema() {}

  /** Takes a view's rows, each without its first value, which is always the catalog. */
  private interface Rows {
    void add(@Nullable Object... values);
  }

  /** The columns are text, but for the integers, which are marked with #. */
  private static SystemView view(String name, String columns, BiConsumer<Names, Rows> fill) {
    return new SystemView(
        List.of(NAME, name),
        Stream.of(columns.split(" "))
            .map(
                column ->
                    SystemView.field(
                        column.replace("#", ""), column.startsWith("#") ? Type.INTEGER : Type.TEXT))
            .toList(),
        (session, names) -> {
          List<@Nullable Object[]> rows = new ArrayList<>();
          // A query may read several of these views at once.
          synchronized (names) {
            fill.accept(
                names,
                values -> rows.add(Stream.concat(Stream.of(CATALOG), Stream.of(values)).toArray()));
          }
          return rows;
        });
  }

  private static void schemata(Names names, Rows rows) {
    rows.add(LOCAL);
    rows.add(NAME);
  }

  private static void tables(Names names, Rows rows) {
    tableNames(names).forEach(name -> rows.add(LOCAL, name, "BASE TABLE"));
    names.catalog().names(Entry.Kind.VIEW).forEach(name -> rows.add(LOCAL, name, "VIEW"));
    names.catalog().names(Entry.Kind.SYNONYM).forEach(name -> rows.add(LOCAL, name, "SYNONYM"));
    for (SystemView view : SystemViews.ALL) {
      List<String> path = view.path();
      rows.add(path.size() == 1 ? null : NAME, path.get(path.size() - 1), "SYSTEM VIEW");
    }
  }

  private static void columns(Names names, Rows rows) {
    for (Table table : localTables(names)) {
      for (int i = 0; i < table.fields().size(); i++) {
        column(rows, table.name(), i, table.fields().get(i), names.defaultOf(table, i));
      }
    }
    for (Entry.Kind kind : List.of(Entry.Kind.VIEW, Entry.Kind.SYNONYM)) {
      for (String name : names.catalog().names(kind)) {
        List<Heading> headings = localColumns(names, name);
        for (int i = 0; i < headings.size(); i++) {
          Heading heading = headings.get(i);
          column(rows, name, i, SystemView.field(heading.name(), heading.type()), null);
        }
      }
    }
  }

  private static void column(
      Rows rows, String table, int index, Table.Field field, @Nullable Fragment fallback) {
    Type type = field.type();
    rows.add(
        LOCAL,
        table,
        field.name(),
        index + 1,
        fallback == null ? null : fallback.text(),
        field.nullable() ? "YES" : "NO",
        type.toString().replaceFirst("\\(.*", ""),
        type.kind() == Type.Kind.TEXT && type.precision() > 0 ? type.precision() : null,
        type.isExact() ? type.precision() : null,
        type.isExact() ? type.scale() : null);
  }

  private static void views(Names names, Rows rows) {
    for (Entry view : names.catalog().all(Entry.Kind.VIEW)) {
      rows.add(LOCAL, view.name(), ((Ddl.CreateView) view.definition()).query().text());
    }
  }

  private static void routines(Names names, Rows rows) {
    for (Entry entry : names.catalog().all(Entry.Kind.FUNCTION)) {
      Ddl.CreateFunction function = (Ddl.CreateFunction) entry.definition();
      rows.add(
          LOCAL,
          entry.name(),
          "FUNCTION",
          function.result() == null ? "TABLE" : function.result().type().toString(),
          function.body() == null ? "EXTERNAL" : "SQL",
          function.body() == null ? function.javaName() : function.body().text());
    }
  }

  private static void constraints(Names names, Rows rows) {
    for (Table table : localTables(names)) {
      if (!table.primaryKey().isEmpty()) {
        rows.add(LOCAL, keyName(table), CATALOG, LOCAL, table.name(), "PRIMARY KEY");
      }
    }
  }

  private static void keyColumns(Names names, Rows rows) {
    for (Table table : localTables(names)) {
      for (int i = 0; i < table.primaryKey().size(); i++) {
        String column = table.fields().get(table.primaryKey().get(i)).name();
        rows.add(LOCAL, keyName(table), CATALOG, LOCAL, table.name(), column, i + 1);
      }
    }
  }

  private static String keyName(Table table) {
    return table.name() + "_pkey";
  }

  private static List<String> tableNames(Names names) {
    return names.listTables(SiteId.LOCAL).stream().map(path -> path.get(path.size() - 1)).toList();
  }

  private static List<Table> localTables(Names names) {
    return tableNames(names).stream()
        .map(name -> names.table(new ObjectName(List.of(Name.exact(name)), null)))
        .flatMap(Stream::ofNullable)
        .toList();
  }

  /** None for a view that needs a link or a file, or that no longer fits its tables. */
  private static List<Heading> localColumns(Names names, String view) {
    Parsed query = Parser.parse("SELECT * FROM " + Name.quote(view));
    try {
      return Call.headings(
          new Binder(new Offline(names), query, Binds.NONE)
              .query(((Statement.Select) query.statement()).query())
              .result());
    } catch (Failure unknown) {
      return List.of();
    }
  }

  /** The names that can be resolved without leaving the database. */
  private record Offline(Names names) implements Namespace {
    @Override
    public @Nullable Relation relation(ObjectName name) {
      return name.link() == null ? names.relation(name) : null;
    }

    @Override
    public Collection<String> relationNames(ObjectName unknown) {
      return List.of();
    }

    @Override
    public @Nullable Routine function(ObjectName name) {
      return names.function(name);
    }

    @Override
    public Collection<String> functionNames() {
      return List.of();
    }

    @Override
    public Relation file(String path, Map<String, String> options) {
      throw Failure.unsupported("reading a file here");
    }

    @Override
    public @Nullable Fragment defaultOf(Table table, int field) {
      return names.defaultOf(table, field);
    }
  }
}
