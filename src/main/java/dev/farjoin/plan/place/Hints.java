package dev.farjoin.plan.place;

import static java.util.Objects.requireNonNull;

import dev.farjoin.algebra.Hint;
import dev.farjoin.algebra.Rel;
import dev.farjoin.algebra.Rel.Scan;
import dev.farjoin.algebra.Rels;
import dev.farjoin.algebra.SiteId;
import dev.farjoin.algebra.Source;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;

/** A statement's hints as the search uses them, and what became of each. */
public final class Hints {
  private static final Set<String> ON_JOINS =
      Set.of("DRIVING_SITE", "LEADING", "USE_HASH", "USE_NL", "NO_MERGE");
  private static final int MOST_SLICES = 64;

  private final List<Hint> all;
  private final Map<Hint, String> ignored = new IdentityHashMap<>();
  private final Set<Hint> applied = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<Hint, SiteId> drivingSites = new IdentityHashMap<>();

  /** Checks the hints against the query that they came with. */
  public Hints(List<Hint> hints, Rel query, boolean pushdown) {
    this.all = hints;
    List<Scan> scans = hints.isEmpty() ? List.of() : Rels.find(query, Scan.class);
    for (Hint hint : hints) {
      Optional<String> problem = pushdown ? problem(hint, scans) : Optional.of("pushdown is off");
      problem.ifPresent(reason -> ignored.put(hint, reason));
    }
  }

  private Optional<String> problem(Hint hint, List<Scan> scans) {
    if (hint.problem() != null) {
      return Optional.of(hint.problem());
    }
    return switch (hint.name()) {
      case "DRIVING_SITE" -> resolveDrivingSite(hint, scans);
      case "LEADING", "USE_HASH", "USE_NL", "NO_MERGE" ->
          hint.arguments().isEmpty() && !hint.name().equals("NO_MERGE")
              ? Optional.of("it names no table")
              : unknownAlias(hint.arguments());
      case "PARALLEL" -> {
        int degree = degree(hint);
        yield degree < 1 || degree > MOST_SLICES
            ? Optional.of("the degree must be from 1 to " + MOST_SLICES)
            : unknownAlias(aliases(hint));
      }
      case "PQ_CONCURRENT_UNION" -> Optional.empty();
      default -> Optional.of("there is no such hint");
    };
  }

  private Optional<String> resolveDrivingSite(Hint hint, List<Scan> scans) {
    if (hint.arguments().size() != 1) {
      return Optional.of("it takes one table");
    }
    Set<Source> named = hint.arguments().get(0).sources();
    Set<SiteId> sites =
        scans.stream()
            .filter(scan -> named.contains(scan.source()))
            .map(scan -> scan.table().site())
            .collect(Collectors.toSet());
    if (sites.size() != 1) {
      return unknownAlias(hint.arguments()).or(() -> Optional.of("its tables are not at one site"));
    }
    if (drivingSites.keySet().stream().anyMatch(earlier -> earlier.block().equals(hint.block()))) {
      return Optional.of("the query block already has a driving site");
    }
    drivingSites.put(hint, sites.iterator().next());
    return Optional.empty();
  }

  private static Optional<String> unknownAlias(List<Hint.Argument> arguments) {
    return arguments.stream()
        .filter(argument -> argument.sources().isEmpty())
        .findFirst()
        .map(argument -> "the query block has no table called " + argument.word());
  }

  private static List<Hint.Argument> aliases(Hint hint) {
    return hint.arguments().stream()
        .filter(argument -> !argument.word().matches("-?\\d+"))
        .toList();
  }

  private static int degree(Hint hint) {
    return hint.arguments().stream()
        .map(Hint.Argument::word)
        .filter(word -> word.matches("-?\\d+"))
        .mapToInt(word -> word.length() > 4 ? 0 : Integer.parseInt(word))
        .findFirst()
        .orElse(4);
  }

  /** The sound hints of one name. */
  List<Hint> named(String name) {
    return all.isEmpty()
        ? all
        : all.stream()
            .filter(hint -> hint.name().equals(name) && !ignored.containsKey(hint))
            .toList();
  }

  SiteId drivingSite(Hint hint) {
    return requireNonNull(drivingSites.get(hint));
  }

  /** The tables that a hint is about: those that it names, or else its whole query block. */
  static List<Set<Source>> targets(Hint hint) {
    List<Hint.Argument> named = aliases(hint);
    return named.isEmpty()
        ? List.of(hint.block())
        : named.stream().map(Hint.Argument::sources).toList();
  }

  /** Notes that the search came to a decision on which the hint has a say. */
  void applied(Hint hint) {
    applied.add(hint);
  }

  /** Notes the hints that the chosen plan goes against, no plan having kept to them all. */
  public void broken(Collection<Hint> hints) {
    for (Hint hint : hints) {
      ignored.put(hint, "no plan that gives the same answer keeps to it");
    }
  }

  /** For a statement that runs whole at one site: that is all that a driving site asks. */
  public void wholeAt(SiteId site) {
    for (Hint hint : all) {
      if (site.equals(drivingSites.get(hint))) {
        applied.add(hint);
      } else if (ON_JOINS.contains(hint.name())) {
        ignored.putIfAbsent(
            hint, "the statement runs whole at one site, which picks its own joins");
      }
    }
  }

  public boolean shapeJoins() {
    return applied.stream()
        .anyMatch(hint -> ON_JOINS.contains(hint.name()) && !ignored.containsKey(hint));
  }

  public boolean splitsUnions() {
    return !named("PQ_CONCURRENT_UNION").isEmpty();
  }

  public boolean wantsConcurrency() {
    return splitsUnions() || !named("PARALLEL").isEmpty();
  }

  /** Into how many parts the user wants a table's scan split; asked only where it can be. */
  public OptionalInt slices(Source source) {
    for (Hint hint : named("PARALLEL")) {
      if (aliases(hint).isEmpty()
          || targets(hint).stream().anyMatch(named -> named.contains(source))) {
        applied.add(hint);
        return OptionalInt.of(degree(hint));
      }
    }
    return OptionalInt.empty();
  }

  public List<HintReport> report() {
    return all.stream()
        .map(
            hint ->
                new HintReport(
                    hint.text(),
                    ignored.getOrDefault(hint, applied.contains(hint) ? null : idle(hint))))
        .toList();
  }

  private static String idle(Hint hint) {
    return switch (hint.name()) {
      case "PARALLEL" -> "there is no plain read of a table that its site can split";
      case "PQ_CONCURRENT_UNION" -> "there is no UNION ALL over remote tables";
      default -> "there is no join for it to decide";
    };
  }
}
