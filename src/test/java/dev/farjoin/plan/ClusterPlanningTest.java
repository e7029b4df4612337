package dev.farjoin.plan;

import static dev.farjoin.testing.Sessions.row;
import static dev.farjoin.testing.Sessions.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * When work goes to a cluster. A further link to the same PostgreSQL stands in for one: the planner
 * knows a cluster only as a site that reaches other links' tables.
 */
class ClusterPlanningTest {
  private static final String BIG_JOIN =
      "SELECT %s COUNT(*), MAX(x.note || y.note) FROM sales@a x JOIN sales@b y ON x.id = y.id";
  private static Warehouse warehouse;

  @BeforeAll
  static void open() {
    warehouse = new Warehouse();
    warehouse
        .site()
        .execute(
            "CREATE TABLE loose AS SELECT id, note, CAST(qty AS numeric) AS amount FROM sales",
            "ANALYZE loose");
    warehouse.link("c", Warehouse.SLOW + ", workers = 8");
    for (String link : List.of("a", "b")) {
      warehouse.link(link, options());
    }
  }

  private static String options() {
    return "latency = '20ms', bandwidth = '10Mbit/s', cluster = c, catalog = '"
        + warehouse.site().served().name()
        + "'";
  }

  @AfterAll
  static void close() {
    warehouse.close();
  }

  @Test
  void aJoinThatIsLargeOnBothSidesGoesThereAndOnlyItsResultComesBack() {
    Warehouse.Run run = warehouse.run(BIG_JOIN.formatted(""));
    assertThat(run.plan())
        .contains("(accessing 'c')")
        .doesNotContain("(accessing 'a')", "(accessing 'b')");
    assertThat(run.bytes()).isLessThan(20_000);
  }

  @Test
  void aLookupDoesNotEvenAskTheCluster() {
    warehouse.run(
        "SELECT x.note, y.note FROM sales@a x JOIN sales@b y ON x.id = y.id WHERE x.id = 7");
    assertThat(warehouse.relay("c").bytes()).isZero();
  }

  @Test
  void aHintForcesIt() {
    Warehouse.Run run =
        warehouse.run(
            "SELECT /*+ DRIVING_SITE(c) */ p.label, s.note FROM picked p JOIN sales@a s ON s.id ="
                + " p.id");
    assertThat(run.plan())
        .contains("DRIVING_SITE(c): used", "SHIP TO c")
        .doesNotContain("(accessing 'a')");
  }

  @Test
  void aColumnThatItMayReadWithLossKeepsItsTableOnTheLink() {
    String query = "SELECT /*+ DRIVING_SITE(c) */ %s FROM loose@a";
    assertThat(warehouse.run(query.formatted("SUM(id)")).plan()).contains("(accessing 'c')");
    assertThat(warehouse.run(query.formatted("SUM(amount)")).plan())
        .doesNotContain("(accessing 'c')");
  }

  @Test
  void whileItIsDownThePlanDoesWithoutAndSaysSo() {
    warehouse.relay("c").setDown(true);
    try {
      assertThat(warehouse.run(BIG_JOIN.formatted("")).plan())
          .contains("planned without cluster c")
          .doesNotContain("(accessing 'c')");
    } finally {
      warehouse.relay("c").setDown(false);
    }
  }

  @Test
  void aTransactionReadsWhatItHasWrittenFromTheLink() {
    String query = "SELECT /*+ DRIVING_SITE(c) */ COUNT(*) FROM shops@w";
    run(warehouse.session(), warehouse.site().link("w", true) + " WITH (" + options() + ")");
    assertThat(warehouse.plan(query)).contains("(accessing 'c')");
    run(warehouse.session(), "BEGIN", "INSERT INTO shops@w VALUES (501, 'new')");
    try {
      assertThat(row(warehouse.session(), query)).isEqualTo("501");
    } finally {
      run(warehouse.session(), "ROLLBACK");
    }
  }
}
