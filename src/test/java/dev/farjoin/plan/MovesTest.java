package dev.farjoin.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each move of the optimizer, in a case where it pays and one where it does not. */
class MovesTest {
  private static final String KEYS = " IN :s";
  private static Warehouse warehouse;

  @BeforeAll
  static void open() {
    warehouse = new Warehouse();
  }

  @AfterAll
  static void close() {
    warehouse.close();
  }

  private static Warehouse.Run quiet(String query, long mostBytes) {
    Warehouse.Run run = warehouse.run(query);
    assertThat(run.rows()).isNotEmpty();
    assertThat(run.bytes()).as(run.plan()).isLessThan(mostBytes);
    return run;
  }

  @Test
  void shipsARelationSoThatTheAggregateRunsAtTheBigTable() {
    String query =
        "SELECT i.kind, SUM(s.qty * i.maker) FROM sales@a s JOIN items@b i ON i.id = s.item WHERE"
            + " i.kind < 5 AND s.qty * 700 > i.maker GROUP BY i.kind";
    assertThat(quiet(query, 30_000).plan()).contains("SHIP TO a", "SELECT STATEMENT REMOTE");
  }

  @Test
  void doesNotShipWideRowsThatWouldOnlyComeBack() {
    String query =
        "SELECT i.name, s.id FROM sales@a s JOIN items@b i ON i.id = s.item WHERE i.kind = 3";
    assertThat(quiet(query, 30_000).plan()).contains(KEYS).doesNotContain("SHIP TO");
  }

  @Test
  void doesNotSendKeysThatMatchEveryRow() {
    Warehouse.Run run =
        warehouse.run("SELECT m.name, i.name FROM items@a i JOIN makers@b m ON m.id = i.maker");
    assertThat(run.plan()).doesNotContain(KEYS, "SHIP TO");
    assertThat(run.sent()).isLessThan(5000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT p.label, s.note FROM picked p JOIN sales@a s ON s.id = p.id",
        "SELECT p.label, s.note FROM picked p LEFT JOIN sales@a s ON s.id = p.id * 2",
        "SELECT p.label, s.note FROM picked p JOIN sales@a s ON s.id <= p.id AND s.id >= p.id",
        "SELECT p.label, s.note FROM picked p JOIN sales@a s ON s.code = 'C' || p.id",
        "SELECT p.label, s.note FROM picked p JOIN sales@a s ON s.id = p.id AND s.qty = 1 +"
            + " MOD(p.id, 9)",
        "SELECT p.label, s.note FROM picked p JOIN sales@a s ON s.id BETWEEN p.id AND p.id + 1",
        "SELECT p.label, s.note FROM picked p JOIN sales@a s ON s.id IS NOT DISTINCT FROM p.id",
        "SELECT note FROM sales@a WHERE id IN (SELECT id FROM picked)",
        "SELECT label FROM picked p WHERE EXISTS (SELECT 1 FROM sales@a s WHERE s.id = p.id AND"
            + " s.qty > 2)",
        "SELECT label FROM picked p WHERE NOT EXISTS (SELECT 1 FROM sales@a s WHERE s.id = p.id *"
            + " 2)",
        "SELECT label FROM picked WHERE id * 2 NOT IN (SELECT id + 0 FROM sales@a)",
        "SELECT label FROM picked WHERE label = 'p1' OR id * 2 IN (SELECT id FROM sales@a)",
        "SELECT id FROM picked INTERSECT SELECT id FROM sales@a",
        "SELECT id * 2 FROM picked MINUS SELECT id FROM sales@a",
        "SELECT label, (SELECT note FROM sales@a s WHERE s.id = p.id) FROM picked p",
        "SELECT label, (SELECT COUNT(*) FROM sales@a s WHERE s.item = p.id) FROM picked p",
        "SELECT label, t.id FROM picked p, LATERAL (SELECT id FROM sales@a s WHERE s.item = p.id"
            + " ORDER BY id LIMIT 2) t",
        "SELECT p.label, u.note FROM picked p JOIN (SELECT id, note FROM sales@a UNION ALL SELECT"
            + " id, name FROM items@b) u ON u.id = p.id",
        "SELECT p.label, i.name, m.name FROM picked p, sales@a s, items@b i, makers@c m WHERE s.id"
            + " = p.id AND i.id = s.item AND m.id = i.maker",
        "SELECT s.note FROM sales@a s, control c WHERE s.day = c.day",
        "SELECT note FROM sales@a WHERE day = (SELECT day FROM control)",
        "SELECT s.id FROM sales@a s, control c WHERE s.day > c.day AND s.day <= c.day + 2",
      })
  void fetchesOnlyTheRowsThatASmallInputCanMatch(String query) {
    assertThat(quiet(query, 25_000).roundTrips()).isLessThanOrEqualTo(14);
  }

  @Test
  void aNullInTheListStillEmptiesNotIn() {
    Warehouse.Run run =
        warehouse.run(
            "SELECT label FROM picked WHERE id * 2 NOT IN (SELECT NULLIF(id, 7) FROM sales@a)");
    assertThat(run.rows()).isEmpty();
    assertThat(run.bytes()).isLessThan(25_000);
  }

  @Test
  void neverReducesThePreservedSideOfAnOuterJoin() {
    Warehouse.Run run =
        warehouse.run("SELECT m.id, p.label FROM makers@a m LEFT JOIN picked p ON p.id = m.id");
    assertThat(run.rows()).hasSize(5000);
    assertThat(run.plan()).doesNotContain(KEYS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT h.city, COUNT(*), SUM(s.qty), AVG(s.qty), MAX(s.day), SUM(h.id) FROM sales@a s JOIN"
            + " my_shops h ON h.id = s.shop GROUP BY ROLLUP (h.city)",
        "SELECT h.id, COUNT(s.id), COUNT(*) FROM my_shops h LEFT JOIN sales@a s ON s.shop = h.id *"
            + " 2 GROUP BY h.id",
        "SELECT k, COUNT(*), SUM(id) FROM (SELECT qty AS k, id FROM sales@a UNION ALL SELECT kind,"
            + " id FROM items@b) GROUP BY k",
        "SELECT qty FROM sales@a UNION SELECT kind FROM items@b",
      })
  void aggregatesBeforeMoving(String query) {
    quiet(query, 40_000);
  }

  @Test
  void doesNotPreAggregateByAUniqueKey() {
    Warehouse.Run run =
        warehouse.run(
            "SELECT m.name, MAX(i.name) FROM items@a i JOIN makers@b m ON m.id = i.id GROUP BY"
                + " m.name");
    assertThat(run.plan().lines().filter(line -> line.contains("(accessing")))
        .noneMatch(line -> line.contains("GROUP BY"));
  }

  @Test
  void doesNotPreAggregateWhatFailsOnRowsThatTheJoinDrops() {
    quiet(
        "SELECT h.city, SUM(1000 / (s.shop - 1)) FROM sales@a s JOIN my_shops h ON h.id = s.shop"
            + " WHERE h.city <> 'city1' GROUP BY h.city",
        2_000_000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT note FROM sales@a UNION ALL SELECT name FROM items@b ORDER BY 1 DESC LIMIT 5 OFFSET"
            + " 2",
        "SELECT s.note, i.name FROM sales@a s LEFT JOIN items@b i ON i.id = s.item ORDER BY s.note"
            + " LIMIT 5",
      })
  void sendsTopNThroughUnionsAndOuterJoins(String query) {
    quiet(query, 10_000);
  }

  @Test
  void looksUpOnlyTheTopRowsAndKeepsTheirOrder() {
    Warehouse.Run run =
        quiet(
            "SELECT s.note, (SELECT name FROM items@b i WHERE i.id = s.item) FROM sales@a s ORDER"
                + " BY s.note DESC LIMIT 20",
            10_000);
    assertThat(run.rows()).isSortedAccordingTo(Comparator.reverseOrder());
  }

  @Test
  void keepsTopNAboveAnInnerJoin() {
    assertThat(
            warehouse
                .run(
                    "SELECT s.note FROM sales@a s JOIN items@b i ON i.id = s.item WHERE i.kind = 3"
                        + " ORDER BY s.note LIMIT 5")
                .rows())
        .hasSize(5);
  }

  @Test
  void joinsTwoTablesOfOneSiteThroughAThirdsEqualities() {
    quiet(
        "SELECT s.note, i.name, m.name FROM sales@a s, items@b i, makers@a m WHERE s.id = i.id AND"
            + " i.id = m.id AND s.note < m.name AND m.name < '1'",
        15_000);
  }

  @Test
  void pullsTheTablesOfOneSiteWhereTheirJoinMultipliesThem() {
    Warehouse.Run run =
        quiet("SELECT x.id, y.id FROM shops@a x JOIN shops@a y ON x.city = y.city", 60_000);
    assertThat(run.rows()).hasSize(25_000);
  }

  @Test
  void computesARepeatedWithOnce() {
    String query =
        "WITH t AS (SELECT shop, SUM(qty) AS n FROM sales@a GROUP BY shop) SELECT h.city, t.n FROM"
            + " t JOIN my_shops h ON h.id = t.shop WHERE t.n = (SELECT MAX(n) FROM t)";
    assertThat(quiet(query, 25_000).plan()).containsOnlyOnce("(accessing");
  }

  @Test
  void readsARepeatedWithTwiceWhereItIsJustALargeTable() {
    quiet(
        "WITH t AS (SELECT id, note FROM sales@a) SELECT x.note, y.note FROM picked p, t x, t y"
            + " WHERE x.id = p.id AND y.id = p.id + 1",
        25_000);
  }

  @Test
  void anEmptyInputSkipsTheRemoteWork() {
    Warehouse.Run run =
        warehouse.run(
            "SELECT COUNT(*) FROM picked p JOIN sales@a s ON s.id = p.id WHERE p.label = 'none'");
    assertThat(run.rows()).containsExactly("0");
    assertThat(run.bytes()).isLessThan(2000);
  }

  @Test
  void plansDifferentlyForAFastLink() {
    String query = "SELECT i.name, m.name FROM makers@b m JOIN items@c i ON i.id = m.id * 2";
    try {
      warehouse.link("c", "latency = '1ms', bandwidth = '1Mbit/s'");
      Warehouse.Run slow = warehouse.run(query);
      warehouse.link("c", "latency = '0.1ms', bandwidth = '100Gbit/s'");
      Warehouse.Run fast = warehouse.run(query);
      assertThat(slow.plan()).contains(KEYS);
      assertThat(fast.plan()).doesNotContain(KEYS, "SHIP TO");
    } finally {
      warehouse.link("c", Warehouse.SLOW);
    }
  }

  @Test
  void joinsThirtyTables() {
    StringBuilder query =
        new StringBuilder(
            "SELECT COUNT(*), MAX(t29.note) FROM picked p JOIN sales@a t0 ON t0.id = p.id");
    for (int i = 1; i < 30; i++) {
      query.append(
          " JOIN sales@%s t%d ON t%d.id = t%d.item".formatted("abc".charAt(i % 3), i, i, i - 1));
    }
    quiet(query.toString(), 100_000);
  }
}
