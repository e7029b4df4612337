package dev.farjoin.plan;

import static dev.farjoin.testing.Sessions.rows;
import static dev.farjoin.testing.Sessions.run;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where functions run. Public, as the database calls its methods. */
public class FunctionPlacementTest {
  private static final AtomicInteger CALLS = new AtomicInteger();
  private static Warehouse warehouse;

  public static int twice(int number) {
    return 2 * number;
  }

  public static int next(int unused) {
    return CALLS.incrementAndGet();
  }

  public static Stream<Integer> naturals() {
    return Stream.iterate(1, number -> number + 1);
  }

  public static Stream<Object[]> echo(Iterator<Object[]> rows) {
    return Streams.stream(rows);
  }

  @BeforeAll
  static void open() {
    warehouse = new Warehouse();
    String java = " LANGUAGE JAVA NAME '" + FunctionPlacementTest.class.getName();
    run(
        warehouse.session(),
        "CREATE FUNCTION twice(n INTEGER) RETURN INTEGER DETERMINISTIC" + java + ".twice'",
        "CREATE FUNCTION next_one(n INTEGER) RETURN INTEGER" + java + ".next'",
        "CREATE FUNCTION naturals RETURN TABLE (n INTEGER)" + java + ".naturals'",
        "CREATE FUNCTION echo(c CURSOR) RETURN TABLE (id INTEGER, note VARCHAR)" + java + ".echo'",
        "CREATE FUNCTION half(n NUMBER) RETURN NUMBER IS BEGIN RETURN n / 2; END;");
  }

  @AfterAll
  static void close() {
    warehouse.close();
  }

  @Test
  void aSqlFunctionRunsAtTheLink() {
    Warehouse.Run run = warehouse.run("SELECT SUM(half(qty)) FROM sales@a WHERE half(shop) > 10");
    assertThat(run.plan()).contains("fully remote statement");
    assertThat(run.bytes()).isLessThan(5000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT p.label, s.note FROM picked p JOIN sales@a s ON s.id = twice(p.id)",
        "SELECT p.label, twice(s.qty) FROM picked p JOIN sales@a s ON s.id = p.id",
        "SELECT p.label FROM picked p JOIN sales@a s ON s.id = p.id WHERE twice(s.qty) > 8",
        "SELECT p.label FROM picked p JOIN sales@a s ON s.id = p.id WHERE next_one(s.qty) > 0",
        "SELECT s.id FROM sales@a s JOIN items@a i ON i.id = s.item WHERE i.maker = 7 AND"
            + " twice(s.qty) > 8",
        "SELECT note FROM sales@a WHERE id = twice(21)",
        "SELECT twice(qty) FROM sales@a ORDER BY id LIMIT 5",
        "SELECT label FROM picked p WHERE NOT EXISTS (SELECT 1 FROM sales@a s WHERE s.id ="
            + " twice(p.id))",
        "SELECT * FROM TABLE(echo(CURSOR(SELECT s.id, s.note FROM picked p JOIN sales@a s ON s.id ="
            + " p.id)))",
      })
  void aJavaFunctionCostsNeitherATripARowNorAScan(String query) {
    Warehouse.Run run = warehouse.run(query);
    assertThat(run.rows()).isNotEmpty();
    assertThat(run.bytes()).as(run.plan()).isLessThan(15_000);
    assertThat(run.roundTrips()).isLessThanOrEqualTo(8);
  }

  @Test
  void thePlanSaysWhyAFunctionStaysLocal() {
    assertThat(warehouse.plan("SELECT id FROM shops@a WHERE twice(id) = 4"))
        .containsPattern("stays local: .*twice");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT s.note FROM (SELECT next_one(id) AS n FROM picked) p JOIN sales@a s ON s.id = p.n",
        "SELECT n, n + n FROM (SELECT next_one(s.id) AS n FROM picked p JOIN sales@a s ON s.id ="
            + " p.id) WHERE n > 0",
        "WITH t AS (SELECT next_one(id) AS n FROM picked) SELECT s.note FROM t x, t y, sales@a s"
            + " WHERE x.n = y.n AND s.id = y.n",
      })
  void aVolatileFunctionRunsOnceForEachRow(String query) {
    CALLS.set(0);
    assertThat(rows(warehouse.session(), query)).hasSize(50);
    assertThat(CALLS).hasValue(50);
  }

  @Test
  void aTableFunctionStreams() {
    assertThat(
            rows(
                warehouse.session(),
                "SELECT n FROM TABLE(naturals()) WHERE MOD(n, 1000) = 0 LIMIT 3"))
        .hasSize(3);
  }
}
