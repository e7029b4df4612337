package dev.farjoin.fuzz;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.farjoin.error.Failure;
import dev.farjoin.fuzz.Federation.Mode;
import dev.farjoin.fuzz.Spelling.Reader;
import dev.farjoin.testing.Site.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A trial that went wrong, and the tables that it reads. */
record Find(Trial trial, List<Table> tables) {
  Find {
    List<String> read = trial.sources().stream().map(Node.Source::table).toList();
    tables = tables.stream().filter(table -> read.contains(table.name())).toList();
  }

  List<Link> links() {
    return trial.sources().stream()
        .map(Node.Source::link)
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  /** A script test that expects the all-local result, followed by what each mode gave. */
  String script(Federation loaded) {
    List<String> blocks = new ArrayList<>();
    for (Link link : links()) {
      List<String> sql = new ArrayList<>();
      tablesAt(link).forEach(table -> sql.addAll(table.createAt(link.kind())));
      if (link.kind() == Kind.POSTGRES
          && sql.toString().matches("(?s).*( citext| folded| choice[ ,)]).*")) {
        sql.addAll(0, ColumnType.POSTGRES_TYPES);
      }
      blocks.add("site " + link.name() + " " + link.kind());
      blocks.add(block("at " + link.name(), sql.stream()));
    }
    blocks.add(
        block(
            "statement",
            Streams.concat(
                Grammar.USER_FUNCTIONS.stream().filter(create -> callsUserFunction()),
                links().stream().map(Link::setSpeed),
                tablesAt(null).flatMap(table -> table.createLocally().stream()))));
    Verdict verdict = Verdict.of(trial, loaded);
    Spelling query = new Spelling(trial.query(), Reader.LINKS);
    List<String> lines = new ArrayList<>(List.of(trial.isOrdered() ? "query ordered" : "query"));
    if (!query.binds().isEmpty()) {
      lines.add(
          query.binds().stream()
              .map(bind -> Literals.of(bind.sort(), bind.value()))
              .collect(joining(", ", "binds ", "")));
    }
    lines.addAll(List.of(query.sql(), "----"));
    Outcome reference = verdict.outcomes().get(Mode.ALL_LOCAL);
    lines.addAll(reference.lines());
    blocks.add(String.join("\n", lines));
    blocks.add(
        evidence(verdict, loaded)
            .flatMap(String::lines)
            .map(line -> "# " + line)
            .collect(joining("\n")));
    return String.join("\n\n", blocks) + "\n";
  }

  private boolean callsUserFunction() {
    return new Spelling(trial.query(), Reader.LINKS).sql().contains("user_");
  }

  private Stream<Table> tablesAt(Link link) {
    return tables.stream()
        .filter(
            table ->
                trial.sources().stream()
                    .anyMatch(
                        source ->
                            source.table().equals(table.name())
                                && Objects.equals(source.link(), link)));
  }

  private String block(String head, Stream<String> statements) {
    boolean views = trial.sources().stream().anyMatch(Node.Source::view);
    return statements
        .filter(sql -> views || !sql.startsWith("CREATE VIEW"))
        .collect(joining(";\n", head + "\n", ""));
  }

  private Stream<String> evidence(Verdict verdict, Federation loaded) {
    List<String> lines = new ArrayList<>();
    verdict
        .outcomes()
        .forEach(
            (mode, outcome) ->
                lines.add(
                    mode
                        + ": "
                        + (outcome.failure() == null
                            ? outcome.lines()
                            : describe(outcome.failure()))));
    loaded.plan(trial.query(), Mode.PUSHDOWN_ON).stream()
        .filter(line -> line.contains("(accessing '"))
        .forEach(lines::add);
    return lines.stream();
  }

  private static String describe(Failure failure) {
    Stream<StackTraceElement> origin =
        failure.getCause() == null || !failure.state().equals("XX000")
            ? Stream.empty()
            : Stream.of(failure.getCause().getStackTrace());
    return failure.state()
        + " "
        + failure.fullText()
        + origin
            .filter(frame -> frame.getClassName().startsWith("dev.farjoin"))
            .limit(4)
            .map(frame -> "\n  at " + frame)
            .collect(joining());
  }
}
