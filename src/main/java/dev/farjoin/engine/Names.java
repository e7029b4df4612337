package dev.farjoin.engine;

import dev.farjoin.algebra.SiteId;
import dev.farjoin.algebra.Table;
import dev.farjoin.bind.Namespace;
import dev.farjoin.catalog.Catalog;
import dev.farjoin.catalog.Entry;
import dev.farjoin.catalog.Link;
import dev.farjoin.catalog.LinkOptions;
import dev.farjoin.error.Failure;
import dev.farjoin.exec.Cluster;
import dev.farjoin.exec.transaction.StatementConnections;
import dev.farjoin.file.FileInput;
import dev.farjoin.site.SiteConnection;
import dev.farjoin.sql.Ddl;
import dev.farjoin.sql.Fragment;
import dev.farjoin.sql.Name;
import dev.farjoin.sql.ObjectName;
import dev.farjoin.sql.Parser;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What names mean to one try at a statement, and what its user may reach. */
final class Names implements Namespace {
  /** What clients of the server call the one schema of local tables. */
  private static final String LOCAL_SCHEMA = "public";

  private final Session session;
  private final Catalog catalog;
  private final Set<SiteId> redefined;
  private final StatementConnections connections;
  private final boolean admin;
  private final Set<Descriptions.Answer> used = new LinkedHashSet<>();
  private boolean afresh;
  private boolean usedOld;
  private boolean personal;

  Names(Session session, Catalog catalog, Set<SiteId> redefined, StatementConnections connections) {
    this.session = session;
    this.catalog = catalog;
    this.redefined = redefined;
    this.connections = connections;
    this.admin = session.instance().users().named(session.user()).isAdmin();
  }

  Catalog catalog() {
    return catalog;
  }

  void requireAdmin(String action) {
    personal = true;
    if (!admin) {
      throw new Failure("42501", "only an administrator may " + action);
    }
  }

  boolean isAdmin() {
    return admin;
  }

  /** The links that the user may use. */
  List<Link> links() {
    return catalog.all(Entry.Kind.LINK).stream().map(Link::new).filter(this::mayUse).toList();
  }

  /** The site of a link, or the local one for null. */
  SiteId site(@Nullable Name link) {
    if (link == null) {
      return SiteId.LOCAL;
    }
    Entry entry = catalog.find(Entry.Kind.LINK, link);
    if (entry == null) {
      throw Catalog.unknown(Entry.Kind.LINK, link, links().stream().map(Link::name).toList());
    }
    SiteId site = new Link(entry).site();
    checkUsable(site);
    return site;
  }

  /** Empty also where the cluster's link is gone, or not granted to the user. */
  Optional<Cluster> cluster(SiteId site) {
    Entry link = catalog.get(Entry.Kind.LINK, site.name());
    if (link == null) {
      return Optional.empty();
    }
    LinkOptions options = new Link(link).options();
    return options
        .cluster()
        .map(name -> catalog.find(Entry.Kind.LINK, new Name(name, false, 0)))
        .map(Link::new)
        .filter(this::mayUse)
        .map(
            cluster ->
                new Cluster(
                    cluster.site(), options.catalog().orElseThrow(), cluster.options().workers()));
  }

  void checkUsable(SiteId site) {
    Entry link = admin || site.isLocal() ? null : catalog.get(Entry.Kind.LINK, site.name());
    if (link != null && !mayUse(new Link(link))) {
      throw new Failure("42501", "user " + session.user() + " may not use link " + site)
          .withHint(
              "An administrator can run GRANT USAGE ON DATABASE LINK %s TO %s."
                  .formatted(site, session.user()));
    }
  }

  @Override
  public @Nullable Relation relation(ObjectName name) {
    if (isLocal(name)) {
      Entry view = catalog.find(Entry.Kind.VIEW, name.last());
      if (view != null && view.definition() instanceof Ddl.CreateView definition) {
        List<String> labels = definition.labels().stream().map(Name::text).toList();
        return new View(view.name(), labels, definition.query());
      }
      Entry synonym = catalog.find(Entry.Kind.SYNONYM, name.last());
      if (synonym != null && synonym.definition() instanceof Ddl.CreateSynonym definition) {
        return new Synonym(synonym.name(), definition.target());
      }
    }
    SystemView system = name.link() == null ? SystemViews.find(name.path()) : null;
    if (system != null) {
      personal = true;
      return new Generated(system.asFunction(session, this), system.fields());
    }
    Table table = table(name);
    return table == null ? null : new Stored(table);
  }

  /** A table, or a link's view; never a local view or synonym. */
  @Nullable Table table(ObjectName name) {
    SiteId site = site(name.link());
    if (isDual(name) || (site.isLocal() && !isLocal(name))) {
      return null;
    }
    List<Name> path = site.isLocal() ? List.of(name.last()) : name.path();
    List<Table> found =
        describe(site, path.stream().map(Name::text).toList()).stream()
            .filter(table -> matches(path, table.path()))
            .toList();
    if (found.size() > 1) {
      String both = found.stream().limit(2).map(Names::quoted).collect(Collectors.joining(" and "));
      throw new Failure("42702", "name " + name + " is ambiguous: it matches " + both)
          .withHint("Write it in double quotes, with its exact letter case.")
          .at(name.position());
    }
    return found.isEmpty() ? null : found.get(0);
  }

  @Override
  public Collection<String> relationNames(ObjectName unknown) {
    SiteId site = site(unknown.link());
    List<String> names = new ArrayList<>();
    listTables(site).forEach(path -> names.add(path.get(path.size() - 1)));
    if (site.isLocal()) {
      names.addAll(catalog.names(Entry.Kind.VIEW));
      names.addAll(catalog.names(Entry.Kind.SYNONYM));
      SystemViews.ALL.forEach(view -> names.add(view.name()));
    }
    return names;
  }

  List<List<String>> listTables(SiteId site) {
    return connections.inspect(site, SiteConnection::listTables);
  }

  @Override
  public @Nullable Routine function(ObjectName name) {
    if (name.link() == null && Explains.isDisplay(name.path())) {
      personal = true;
      return Explains.display(session);
    }
    if (name.link() == null && Peers.isStatistics(name.path())) {
      return Peers.statistics(session.instance());
    }
    Entry entry = isLocal(name) ? catalog.find(Entry.Kind.FUNCTION, name.last()) : null;
    if (entry == null) {
      return null;
    }
    Ddl.CreateFunction definition = (Ddl.CreateFunction) entry.definition();
    return definition.javaName() == null
        ? new Inlined(definition)
        : session.instance().routines().load(entry);
  }

  @Override
  public Collection<String> functionNames() {
    return catalog.names(Entry.Kind.FUNCTION);
  }

  @Override
  public Relation file(String path, Map<String, String> options) {
    requireAdmin("read files");
    return new Stored(Copies.read(connections, path, options, FileInput::table));
  }

  @Override
  public @Nullable Fragment defaultOf(Table table, int field) {
    if (!table.site().isLocal()) {
      throw Failure.unsupported("DEFAULT for a column at a link")
          .withHint("Leave the column out of the INSERT, and the link gives it its default.");
    }
    Entry defaults = catalog.get(Entry.Kind.DEFAULTS, table.name());
    String text = defaults == null ? null : defaults.get(table.fields().get(field).name());
    return text == null ? null : Parser.fragment(text);
  }

  /** Whether the name has no link, and no schema but the local one. */
  static boolean isLocal(ObjectName name) {
    List<Name> path = name.path();
    return name.link() == null
        && (path.size() == 1 || (path.size() == 2 && path.get(0).matches(LOCAL_SCHEMA)));
  }

  /** The binder knows DUAL. At a link it is still looked for, as a way to test the link. */
  static boolean isDual(ObjectName name) {
    return name.link() == null && name.last().text().equalsIgnoreCase("dual");
  }

  /** Whether each name matches, counting from the last. */
  static boolean matches(List<Name> names, List<String> path) {
    return IntStream.rangeClosed(1, Math.min(names.size(), path.size()))
        .allMatch(i -> names.get(names.size() - i).matches(path.get(path.size() - i)));
  }

  /** While on, the sites are asked again: for a statement that no query's check will follow. */
  void describeAfresh(boolean on) {
    afresh = on;
  }

  boolean seesOwnDefinitions() {
    return !redefined.isEmpty();
  }

  /** Whether what was bound with these names would do for any session. */
  boolean isShareable() {
    return !personal && !seesOwnDefinitions();
  }

  List<Descriptions.Answer> descriptions() {
    return List.copyOf(used);
  }

  void relyOn(List<Descriptions.Answer> descriptions) {
    used.addAll(descriptions);
    usedOld |= !descriptions.isEmpty();
  }

  boolean usedOldDescriptions() {
    return usedOld;
  }

  void forgetDescriptions() {
    used.forEach(session.instance().descriptions()::forget);
  }

  private List<Table> describe(SiteId site, List<String> path) {
    if (redefined.contains(site)) {
      return connections.inspect(site, connection -> connection.describe(path));
    }
    Descriptions descriptions = session.instance().descriptions();
    Descriptions.Answer answer = descriptions.cached(site, path);
    if (answer != null && (used.contains(answer) || !afresh)) {
      usedOld |= !used.contains(answer);
    } else {
      answer =
          descriptions.load(
              site, path, () -> connections.ask(site, connection -> connection.describe(path)));
    }
    used.add(answer);
    return answer.tables();
  }

  private boolean mayUse(Link link) {
    return admin || link.isGrantedTo(session.user());
  }

  private static String quoted(Table table) {
    return table.path().stream().map(Name::quote).collect(Collectors.joining("."));
  }
}
