package dev.farjoin.bench;

import dev.farjoin.bench.Results.Result;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;

/** The TPC-H results as Markdown. */
final class TpchReport {
  private static final Comparator<Result> BETTER =
      Comparator.comparing(Result::failed).thenComparing(Result::seconds);

  private final List<Result> results;

  TpchReport(List<Result> results) {
    this.results = results;
  }

  List<Network> networks() {
    return results.stream()
        .filter(result -> result.engine() != Engine.POSTGRES)
        .map(Result::network)
        .distinct()
        .sorted()
        .toList();
  }

  List<Integer> queries() {
    return results.stream().map(Result::query).distinct().sorted().toList();
  }

  /** Each engine's results by query, under its title. One PostgreSQL is beside every network. */
  Map<String, Map<Integer, Result>> series(Network network) {
    return results.stream()
        .filter(result -> result.network() == network || result.engine() == Engine.POSTGRES)
        .collect(
            Collectors.groupingBy(
                result -> result.engine().title,
                LinkedHashMap::new,
                Collectors.toMap(
                    Result::query, result -> result, BinaryOperator.minBy(BETTER), TreeMap::new)));
  }

  Table summary() {
    Table table =
        new Table(
            "Engine",
            "Network",
            "Geometric mean, s",
            "÷ one PostgreSQL",
            "MB moved",
            "Same answer",
            "Timed out");
    Map<Integer, Result> whole = series(Network.NONE).getOrDefault(Engine.POSTGRES.title, Map.of());
    summarize(table, Engine.POSTGRES.title, "none", whole.values(), whole);
    for (Network network : networks()) {
      series(network)
          .forEach(
              (title, series) -> {
                if (!title.equals(Engine.POSTGRES.title)) {
                  summarize(table, title, network.toString(), series.values(), whole);
                }
              });
    }
    return table;
  }

  /** The ratio is over the same queries on both sides. A failed query has no time. */
  private static void summarize(
      Table table,
      String title,
      String network,
      Collection<Result> all,
      Map<Integer, Result> whole) {
    if (all.isEmpty()) {
      return;
    }
    List<Result> timed = all.stream().filter(result -> !result.failed()).toList();
    List<Result> base =
        timed.stream()
            .filter(result -> whole.containsKey(result.query()))
            .map(result -> whole.get(result.query()))
            .filter(Result::isRight)
            .toList();
    long timedOut = all.stream().filter(Result::timedOut).count();
    String bound = timedOut > 0 ? ">" : "";
    table.add(
        title,
        network,
        timed.isEmpty() ? "" : bound + Table.figure(mean(timed)),
        timed.isEmpty() || base.size() < timed.size()
            ? ""
            : bound + Table.figure(mean(timed) / mean(base)),
        bound + Table.figure(all.stream().mapToLong(Result::bytes).sum() / 1e6),
        all.stream().filter(Result::isRight).count() + " of " + all.size(),
        timedOut);
  }

  private static double mean(List<Result> results) {
    return Math.exp(
        results.stream().mapToDouble(result -> Math.log(result.seconds())).average().orElseThrow());
  }

  /** A table for each network, and the queries that a peer wins there. */
  String details() {
    List<String> parts = new ArrayList<>();
    for (Network network : networks()) {
      Map<String, Map<Integer, Result>> series = series(network);
      List<String> headings = new ArrayList<>(List.of("Query"));
      headings.addAll(series.keySet());
      Table table = new Table(headings);
      for (int query : queries()) {
        List<String> cells = new ArrayList<>(List.of("Q" + query));
        series.values().forEach(engine -> cells.add(cell(engine.get(query))));
        table.add(cells);
      }
      parts.add("### Each query, " + network.title() + "\n\n" + table + losses(series));
    }
    return String.join("\n", parts);
  }

  private static String cell(Result result) {
    if (result == null || result.failed()) {
      return result == null ? "" : "failed";
    }
    if (result.timedOut()) {
      return ">" + Math.round(result.seconds()) + " s";
    }
    return Table.figure(result.seconds())
        + " s"
        + (result.isRight() ? "" : "†")
        + (result.bytes() == 0 ? "" : ", " + Table.figure(result.bytes() / 1e6) + " MB");
  }

  private static String losses(Map<String, Map<Integer, Result>> series) {
    Map<Integer, Result> ours = series.getOrDefault(Engine.FARJOIN.title, Map.of());
    List<Result> peers =
        series.values().stream()
            .flatMap(engine -> engine.values().stream())
            .filter(peer -> peer.engine() != Engine.POSTGRES && peer.engine() != Engine.FARJOIN)
            .toList();
    if (ours.isEmpty() || peers.isEmpty()) {
      return "";
    }
    List<String> lost = new ArrayList<>();
    for (Result own : ours.values()) {
      peers.stream()
          .filter(peer -> peer.query() == own.query() && !peer.failed() && !peer.timedOut())
          .min(BETTER)
          .filter(peer -> BETTER.compare(peer, own) < 0)
          .ifPresent(
              peer ->
                  lost.add(
                      "Q%d (%s)"
                          .formatted(
                              own.query(),
                              own.failed()
                                  ? "failed"
                                  : "%s× the time of %s"
                                      .formatted(
                                          Table.figure(own.seconds() / peer.seconds()),
                                          peer.engine().title))));
    }
    return lost.isEmpty()
        ? "\nNo federated peer finished a query sooner than Farjoin.\n"
        : "\nFarjoin loses " + String.join(", ", lost) + ".\n";
  }
}
