package dev.farjoin.plan;

import static dev.farjoin.testing.Jdbc.assertState;
import static dev.farjoin.testing.Jdbc.rows;
import static dev.farjoin.testing.Sessions.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.farjoin.testing.Answer;
import dev.farjoin.testing.Tpch;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Work on a real Trino. It prints the traffic that docs/scaling.md quotes. */
@Tag("trino")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RealClusterTest {
  private static final String ON_CLUSTER = "(accessing 'big')";
  private static final String[] ON_LINKS =
      Tpch.LINKS.stream().map(link -> "(accessing '" + link + "')").toArray(String[]::new);

  /** Each note is on one side of one pair, so half of the pairs count. */
  private static final String BIG_JOIN =
      "SELECT COUNT(*), COUNT(CASE WHEN a.note < b.note THEN 1 END) FROM ledger@sales a"
          + " JOIN ledger@crm b ON b.id = %d - a.id".formatted(Clustered.LEDGER_ROWS + 1);

  private static final String BIG_ANSWER = Clustered.LEDGER_ROWS + " " + Clustered.LEDGER_ROWS / 2;
  private static final long A_LITTLE = 1_000_000;

  private static Clustered sites;

  @BeforeAll
  static void start() throws Exception {
    sites = new Clustered();
  }

  @AfterAll
  static void stop() throws SQLException {
    if (sites != null) {
      sites.close();
    }
  }

  private static String forced(String query) {
    return query.replaceFirst("(?i)SELECT", "SELECT /*+ DRIVING_SITE(big) */");
  }

  static IntStream queries() {
    return IntStream.rangeClosed(1, Tpch.QUERIES);
  }

  @ParameterizedTest(name = "Q{0}")
  @MethodSource("queries")
  void tpchIsRightWhenForcedThere(int number) throws IOException, SQLException {
    List<String> statements = Tpch.statements(number);
    Answer right;
    try (Connection postgres = sites.postgres.connect()) {
      right = Answer.of(postgres, statements, 0);
    }
    Answer.of(sites.farjoin, statements.subList(0, statements.size() - 1), 0);
    String query = forced(statements.get(statements.size() - 1));
    String plan = sites.plan(query);
    assertThat(plan).contains("DRIVING_SITE(big): used", ON_CLUSTER).doesNotContain(ON_LINKS);

    sites.resetRelays();
    Answer answer = Answer.of(sites.farjoin, List.of(query), 0);
    report("Q" + number + (plan.contains("STATEMENT REMOTE") ? ", whole" : ", in part"));
    assertThat(answer.differenceFrom(right)).as(plan).isEmpty();
    assertThat(sites.connectors.bytes()).as("read by Trino").isPositive();
    assertThat(sites.links.bytes()).as("read by Farjoin itself").isLessThan(5_000);
  }

  @Test
  void aJoinThatIsLargeOnBothSidesGoesThereByCost() throws SQLException {
    assertThat(sites.plan(BIG_JOIN)).contains(ON_CLUSTER).doesNotContain(ON_LINKS);
    sites.resetRelays();
    assertThat(rows(sites.farjoin, BIG_JOIN)).containsExactly(BIG_ANSWER);
    report("big join");
    assertThat(sites.links.bytes() + sites.coordinator.bytes())
        .isLessThan(sites.connectors.bytesReceived() / 100);
  }

  @Test
  void aKeyLookupDoesNot() throws SQLException {
    String lookup =
        "SELECT COUNT(*) FROM ledger@sales a JOIN ledger@crm b ON b.id = a.id AND b.note = a.note"
            + " WHERE a.id = 7";
    assertThat(sites.plan(lookup)).doesNotContain(ON_CLUSTER);
    sites.resetRelays();
    assertThat(rows(sites.farjoin, lookup)).containsExactly("1");
    report("look-up");
    assertThat(sites.coordinator.bytes()).isZero();
  }

  @Test
  void explainAnalyzeAndTheViewsShowItsSteps() throws SQLException {
    String plan = sites.plan("ANALYZE " + forced("SELECT o_orderkey FROM orders"));
    assertThat(plan).contains(ON_CLUSTER);
    assertThat(plan.substring(plan.indexOf("Measured Traffic:")))
        .containsPattern("\\| big +\\|.*\\| +(15,?0\\d\\d|15K) \\|");
    assertThat(rows(sites.farjoin, "SELECT * FROM v$sqlstats"))
        .anySatisfy(row -> assertThat(row).contains("big", "o_orderkey", "15000"));
  }

  @Test
  void cancelStopsItsQuery() throws SQLException {
    try (Statement statement = sites.farjoin.createStatement();
        Clustered.Stall stall = sites.new Stall(A_LITTLE)) {
      CompletableFuture<Void> running =
          CompletableFuture.runAsync(
              () -> assertState("57014", () -> rows(statement.executeQuery(forced(BIG_JOIN)))));
      await("the worker reads", () -> stall.isReached() || running.isDone());
      assertThat(running).isNotDone();
      assertThat(sites.trinoIsBusy()).isTrue();
      statement.cancel();
      await("the statement ends", running::isDone);
      running.join();
      await("Trino gives the query up", () -> !sites.trinoIsBusy());
    }
    assertThat(rows(sites.farjoin, forced("SELECT COUNT(*) FROM customer")))
        .containsExactly("1500");
  }

  @Test
  void aTimeOutStopsItsQuery() throws SQLException {
    try (Statement statement = sites.farjoin.createStatement();
        Clustered.Stall stall = sites.new Stall(A_LITTLE)) {
      // A time-out that comes before the worker has begun would show nothing.
      for (int seconds = 2; !stall.isReached(); seconds *= 2) {
        statement.setQueryTimeout(seconds);
        assertState("57014", () -> rows(statement.executeQuery(forced(BIG_JOIN))));
      }
      await("Trino gives the query up", () -> !sites.trinoIsBusy());
    }
  }

  @Test
  void whileItIsDownStatementsDoWithoutIt() throws SQLException {
    sites.plan(BIG_JOIN);
    sites.coordinator.setDown(true);
    try {
      assertThat(sites.plan(BIG_JOIN))
          .contains("planned without cluster big")
          .doesNotContain(ON_CLUSTER);
      sites.resetRelays();
      assertThat(rows(sites.farjoin, BIG_JOIN)).containsExactly(BIG_ANSWER);
      report("big join, cluster down");
    } finally {
      sites.coordinator.setDown(false);
    }
    assertThat(sites.plan(BIG_JOIN)).contains(ON_CLUSTER);
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aWorkerKilledAfterTheFirstRowsIsAnErrorAndNoShortResult() throws SQLException {
    AtomicInteger read = new AtomicInteger();
    try (Statement statement = sites.farjoin.createStatement();
        Clustered.Stall stall = sites.new Stall(30 * A_LITTLE);
        ResultSet result = statement.executeQuery(forced("SELECT id, note FROM ledger@sales"))) {
      assertThat(result.next()).isTrue();
      sites.trino.killWorker();
      assertThatThrownBy(
              () -> {
                while (result.next()) {
                  read.incrementAndGet();
                }
              })
          .isInstanceOfSatisfying(
              SQLException.class,
              failure ->
                  System.out.printf(
                      "worker killed: %s after %d rows, stalled %s: %s%n",
                      failure.getSQLState(), read.get(), stall.isReached(), failure.getMessage()))
          .hasMessageContainingAll("\"big\"", "worker");
    }
    assertThat(rows(sites.farjoin, "SELECT COUNT(*) FROM customer")).containsExactly("1500");
  }

  private static void report(String what) {
    System.out.printf(
        "%s: bytes from databases to Trino %d, Trino and Farjoin %d, databases and Farjoin %d%n",
        what, sites.connectors.bytesReceived(), sites.coordinator.bytes(), sites.links.bytes());
  }
}
