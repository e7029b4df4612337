package dev.farjoin.plan;

import static dev.farjoin.testing.Jdbc.rows;
import static dev.farjoin.testing.Jdbc.run;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.farjoin.testing.Relay;
import dev.farjoin.testing.Server;
import dev.farjoin.testing.Servers;
import dev.farjoin.testing.TestDatabase;
import dev.farjoin.testing.Tpch;
import dev.farjoin.testing.TrinoCluster;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Farjoin with TPC-H behind three PostgreSQL links, and a Trino, link {@code big}, that reaches the
 * same tables. Each of the three sides of that triangle has a relay.
 */
final class Clustered implements AutoCloseable {
  static final int LEDGER_ROWS = 500_000;

  final TestDatabase postgres = Servers.postgres().newDatabase();
  final Relay links = new Relay(postgres.server().port());
  final Relay connectors = new Relay(postgres.server().port());
  final Relay coordinator;
  final TrinoCluster trino;
  final Connection farjoin = DriverManager.getConnection("jdbc:farjoin:mem:");

  Clustered() throws Exception {
    Tpch.load(postgres::connect, 0.01);
    postgres.execute(
        "CREATE TABLE ledger AS SELECT id, CAST(repeat(md5(CAST(id AS text)), 3) AS varchar(100))"
            + " AS note FROM generate_series(1, %d) id".formatted(LEDGER_ROWS),
        "ALTER TABLE ledger ADD PRIMARY KEY (id)",
        "ANALYZE ledger");
    Map<String, String> catalog = new HashMap<>(TrinoCluster.catalog(postgres));
    catalog.put("connection-url", postgres.url(connectors.port()));
    Map<String, Map<String, String>> catalogs = new HashMap<>();
    Tpch.LINKS.forEach(link -> catalogs.put(link, catalog));
    trino = TrinoCluster.start(catalogs);
    coordinator = new Relay(URI.create(trino.url().substring("jdbc:".length())).getPort());

    // Farjoin is far from the databases, and the cluster is beside them.
    String far = "latency = '20ms', bandwidth = '100Mbit/s'";
    run(
        farjoin,
        "CREATE DATABASE LINK big USING '%s' WITH (%s)"
            .formatted(coordinator.reroute(trino.url()), far));
    for (String link : Tpch.LINKS) {
      run(
          farjoin,
          ("CREATE DATABASE LINK %1$s CONNECT TO %2$s IDENTIFIED BY '%3$s' USING '%4$s'"
                  + " WITH (%5$s, cluster = big, catalog = %1$s)")
              .formatted(
                  link, Server.READER, Server.READER_PASSWORD, postgres.url(links.port()), far));
    }
    for (String sql : Tpch.definitions((table, link) -> table + "@" + link)) {
      run(farjoin, sql);
    }
  }

  String plan(String query) throws SQLException {
    return String.join("\n", rows(farjoin, "EXPLAIN " + query));
  }

  void resetRelays() {
    links.reset();
    connectors.reset();
    coordinator.reset();
  }

  /** Whether Trino has a query under way, besides this one. */
  boolean trinoIsBusy() {
    try (Connection connection = trino.connect()) {
      return !rows(
              connection,
              "SELECT 1 FROM system.runtime.queries WHERE state NOT IN ('FINISHED', 'FAILED')"
                  + " AND query NOT LIKE '%system.runtime%'")
          .isEmpty();
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  /** Holds the worker in the middle of its reading, once so many bytes have reached it. */
  final class Stall implements AutoCloseable {
    private volatile boolean reached;
    private final CountDownLatch released = new CountDownLatch(1);

    Stall(long after) {
      AtomicLong bytes = new AtomicLong();
      connectors.observe(
          (request, data, exchange) -> {
            if (!request && bytes.addAndGet(data.length()) > after) {
              reached = true;
              Uninterruptibles.awaitUninterruptibly(released);
            }
            return true;
          });
    }

    boolean isReached() {
      return reached;
    }

    @Override
    public void close() {
      connectors.reset();
      released.countDown();
    }
  }

  @Override
  public void close() throws SQLException {
    try (trino;
        links;
        connectors;
        coordinator) {
      farjoin.close();
    }
  }
}
