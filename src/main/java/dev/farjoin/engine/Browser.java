package dev.farjoin.engine;

import dev.farjoin.algebra.SiteId;
import dev.farjoin.algebra.Table;
import dev.farjoin.bind.Namespace;
import dev.farjoin.catalog.Entry;
import dev.farjoin.catalog.Link;
import dev.farjoin.sql.Name;
import dev.farjoin.sql.ObjectName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists links, tables and columns, as they are now, for SHOW, DESCRIBE and the front ends. */
final class Browser {
  static final List<Heading> LINKS = Results.texts("link", "user", "connect_string", "access");
  static final List<Heading> TABLES = Results.texts("schema", "name", "kind");
  static final List<Heading> COLUMNS = Results.texts("column", "type", "nullable", "key");

  private final Call call;
  private final Names names;

  Browser(Call call) {
    this.call = call;
    this.names = call.names();
  }

  List<String> links() {
    return names.links().stream().map(Link::name).toList();
  }

  List<TableEntry> tables(@Nullable String link) {
    List<TableEntry> entries = new ArrayList<>(tablesAt(link == null ? null : linkName(link)));
    if (link == null) {
      for (SystemView view : SystemViews.ALL) {
        entries.add(entry(view.path(), true, TableEntry.Kind.SYSTEM_VIEW));
      }
    }
    return entries;
  }

  List<ColumnEntry> columns(@Nullable String link, @Nullable String schema, String table) {
    List<Name> path =
        Stream.of(schema, table).flatMap(Stream::ofNullable).map(Name::exact).toList();
    return columns(new ObjectName(path, link == null ? null : linkName(link)));
  }

  List<@Nullable Object[]> showLinks() {
    return names.links().stream()
        .map(
            link ->
                Results.row(
                    link.name(),
                    link.user(),
                    link.connectString(),
                    link.isReadOnly() ? "read only" : "read write"))
        .toList();
  }

  List<@Nullable Object[]> show(@Nullable Name link) {
    return tablesAt(link).stream()
        .map(
            table ->
                Results.row(
                    table.schema(), table.name(), table.kind().name().toLowerCase(Locale.ROOT)))
        .toList();
  }

  List<@Nullable Object[]> show(ObjectName name) {
    return columns(name).stream()
        .map(
            column ->
                Results.row(
                    column.name(),
                    column.type().toString(),
                    column.nullable() ? "yes" : "no",
                    column.keyPosition() > 0 ? "primary" : ""))
        .toList();
  }

  /** The exact name where there is one, as a program gives it; else as a person may type it. */
  private Name linkName(String link) {
    return new Name(link, names.catalog().get(Entry.Kind.LINK, link) != null, 0);
  }

  private List<TableEntry> tablesAt(@Nullable Name link) {
    SiteId site = names.site(link);
    List<TableEntry> entries = new ArrayList<>();
    for (List<String> path : names.listTables(site)) {
      entries.add(entry(path, !site.isLocal(), TableEntry.Kind.TABLE));
    }
    if (site.isLocal()) {
      for (String view : names.catalog().names(Entry.Kind.VIEW)) {
        entries.add(new TableEntry(null, view, TableEntry.Kind.VIEW));
      }
      for (String synonym : names.catalog().names(Entry.Kind.SYNONYM)) {
        entries.add(new TableEntry(null, synonym, TableEntry.Kind.SYNONYM));
      }
    }
    entries.sort(
        Comparator.comparing((TableEntry entry) -> String.valueOf(entry.schema()))
            .thenComparing(TableEntry::name));
    return entries;
  }

  private static TableEntry entry(List<String> path, boolean withSchema, TableEntry.Kind kind) {
    int last = path.size() - 1;
    return new TableEntry(withSchema && last > 0 ? path.get(last - 1) : null, path.get(last), kind);
  }

  private List<ColumnEntry> columns(ObjectName name) {
    names.describeAfresh(true);
    // Binding finds a view's columns, and reports unknown names and circles of synonyms.
    List<Heading> headings = Definitions.columnsOf(call, name);
    Namespace.Relation relation = names.relation(name);
    while (relation instanceof Namespace.Synonym synonym) {
      relation = names.relation(synonym.target());
    }
    List<ColumnEntry> columns = new ArrayList<>();
    if (relation instanceof Namespace.Stored stored) {
      Table table = stored.table();
      for (Table.Field field : table.fields()) {
        int key = table.primaryKey().indexOf(columns.size()) + 1;
        columns.add(new ColumnEntry(field.name(), field.type(), field.nullable(), key));
      }
    } else {
      headings.forEach(each -> columns.add(new ColumnEntry(each.name(), each.type(), true, 0)));
    }
    return columns;
  }
}
