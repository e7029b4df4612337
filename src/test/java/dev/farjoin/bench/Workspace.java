package dev.farjoin.bench;

import static dev.farjoin.testing.Jdbc.rows;
import static dev.farjoin.testing.Jdbc.run;

import dev.farjoin.testing.Answer;
import dev.farjoin.testing.KeptPostgres;
import dev.farjoin.testing.Server;
import dev.farjoin.testing.Tpch;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;

/** The server and data for one scale factor. What is missing is loaded when first asked for. */
final class Workspace implements AutoCloseable {
  private final KeptPostgres server;
  private final double scale;
  private final String database;
  private final Path files;

  Workspace(Path folder, double scale) throws IOException, InterruptedException, SQLException {
    this.scale = scale;
    files = Files.createDirectories(files(folder, scale));
    database = files.getFileName().toString().replace('.', '_');
    server = new KeptPostgres(folder.resolve("postgres"));
    try (Connection admin = server.connect("postgres")) {
      if (rows(admin, "SELECT 1 FROM pg_roles WHERE rolname = '" + Server.READER + "'").isEmpty()) {
        run(
            admin,
            "CREATE ROLE %s LOGIN PASSWORD '%s' IN ROLE pg_read_all_data"
                .formatted(Server.READER, password()),
            "ALTER ROLE %s SET default_transaction_read_only = on".formatted(Server.READER));
      }
      if (rows(admin, "SELECT 1 FROM pg_database WHERE datname = '" + database + "'").isEmpty()) {
        run(
            admin,
            "CREATE DATABASE " + database,
            "REVOKE TEMPORARY ON DATABASE " + database + " FROM PUBLIC");
      }
    }
  }

  /** Where a scale factor's answers and results are kept. */
  static Path files(Path folder, double scale) {
    return folder.resolve("sf" + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString());
  }

  Path files() {
    return files;
  }

  String database() {
    return database;
  }

  String password() {
    return server.password();
  }

  int port() {
    return server.port();
  }

  String url(int port) {
    return KeptPostgres.url(port, database);
  }

  /** As the administrator, with no relay between. */
  Connection connect() throws SQLException {
    return server.connect(database);
  }

  /** An empty database on the same server, in place of the last one. */
  Connection newHub() throws SQLException {
    try (Connection admin = connect()) {
      run(admin, "DROP DATABASE IF EXISTS hub WITH (FORCE)", "CREATE DATABASE hub");
    }
    return server.connect("hub");
  }

  Connection connectAsReader(int port) throws SQLException {
    return DriverManager.getConnection(url(port), Server.READER, password());
  }

  /** Farjoin's statement for a link to the server, or to a relay in front of it. */
  String link(String name, String user, int port) {
    return "CREATE DATABASE LINK %s CONNECT TO %s IDENTIFIED BY '%s' USING '%s'"
        .formatted(name, user, password(), url(port));
  }

  /** Loads TPC-H, and gives the server's own answers to its queries. */
  List<Answer> tpch() throws IOException, SQLException, InterruptedException, ExecutionException {
    Path loaded = files.resolve("loaded");
    if (!Files.exists(loaded)) {
      System.err.println("Loading TPC-H into " + database);
      Tpch.load(this::connect, scale);
      Files.createFile(loaded);
    }
    Path folder = Files.createDirectories(files.resolve("answers"));
    List<Answer> answers = new ArrayList<>();
    try (Connection admin = connect()) {
      for (int query = 1; query <= Tpch.QUERIES; query++) {
        Path file = folder.resolve("q" + query + ".tsv");
        if (!Files.exists(file)) {
          List<String> rows = Answer.of(admin, Tpch.statements(query), 0).rows();
          Files.move(Files.write(folder.resolve("partial"), rows), file);
        }
        answers.add(new Answer(Files.readAllLines(file)));
      }
    }
    return answers;
  }

  /** A number of rows that is given in millions for scale factor 1. Always even. */
  long scaled(double millions) {
    return 2 * Math.max(1, Math.round(millions * scale * 500_000));
  }

  /**
   * The name of a table of so many rows, of about 145 bytes each. {@code partner} pairs the first
   * row with the last, and so on inward.
   */
  String events(long rows) throws SQLException {
    String name = "events_" + rows;
    try (Connection admin = connect()) {
      if (rows(admin, "SELECT 1 FROM pg_tables WHERE tablename = '" + name + "'").isEmpty()) {
        System.err.println("Loading " + name);
        run(
            admin,
            """
            CREATE TABLE %1$s AS SELECT id, %2$d + 1 - id AS partner,
              DATE '2020-01-01' + id %% 2000 AS booked,
              CAST(id %% 100003 * 0.01 AS numeric(9, 2)) AS amount,
              CAST(repeat(md5(CAST(id AS text)), 3) AS varchar(100)) AS note
            FROM (SELECT generate_series(1, %2$d) AS id) ids\
            """
                .formatted(name, rows),
            "VACUUM (FREEZE, ANALYZE) " + name);
      }
    }
    return name;
  }

  /** Reads TPC-H into the server's buffers, which are empty after each start. */
  void warm() throws SQLException {
    try (Connection admin = connect()) {
      run(
          admin,
          "CREATE EXTENSION IF NOT EXISTS pg_prewarm",
          "SELECT pg_prewarm(oid) FROM pg_class WHERE relkind IN ('r', 'i') AND relname !~"
              + " '^events' AND relnamespace = CAST('public' AS regnamespace)");
    }
  }

  /** Keeps what one engine left running from slowing the next measurement. */
  void cancelLeftovers() throws SQLException {
    try (Connection admin = connect()) {
      run(
          admin,
          "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE state = 'active' AND usename"
              + " = '"
              + Server.READER
              + "'");
    }
  }

  @Override
  public void close() {
    server.close();
  }
}
