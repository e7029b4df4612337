package example;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;

/** Joins a local table to another database's, through a pool of Farjoin connections. */
public final class Example {
  /** Stands in for your PostgreSQL, MariaDB or Oracle. */
  private static final String SHOP = "jdbc:h2:mem:shop";

  private Example() {}

  public static void main(String[] arguments) throws SQLException {
    try (Connection shop = DriverManager.getConnection(SHOP);
        HikariDataSource pool = new HikariDataSource()) {
      run(
          shop,
          "CREATE TABLE orders (id INT PRIMARY KEY, customer INT, amount DECIMAL(9, 2))",
          "INSERT INTO orders SELECT x, MOD(x, 100), 2.5 FROM SYSTEM_RANGE(1, 10000)");

      // The pool's connections share a named database. jdbc:farjoin:DIR would keep it on disk.
      pool.setJdbcUrl("jdbc:farjoin:mem:example");
      try (Connection farjoin = pool.getConnection()) {
        run(
            farjoin,
            "CREATE DATABASE LINK shop USING '" + SHOP + "'",
            "CREATE TABLE accounts (customer INTEGER, name VARCHAR(20), region VARCHAR(5))",
            "INSERT INTO accounts VALUES (7, 'Acme', 'north'), (8, 'Bolt', 'south')");
      }
      report(pool, "north");
      report(pool, "south");
    }
  }

  private static void report(DataSource pool, String region) throws SQLException {
    String query =
        """
        SELECT a.name, SUM(o.amount) AS total
        FROM accounts a JOIN orders@shop o ON o.customer = a.customer
        WHERE a.region = ?
        GROUP BY a.name\
        """;
    try (Connection farjoin = pool.getConnection();
        PreparedStatement statement = farjoin.prepareStatement(query)) {
      statement.setString(1, region);
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          System.out.println(rows.getString("name") + " " + rows.getBigDecimal("total"));
        }
      }
    }
  }

  private static void run(Connection connection, String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }
}
