package dev.farjoin.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.farjoin.testing.Jdbc;
import dev.farjoin.testing.Program;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeTest {
  @TempDir private Path folder;

  @Test
  void printsAPasswordOnceAndKeepsOnlyWhatWasCommitted() throws Exception {
    String password;
    Process first = serve();
    try (BufferedReader out = first.inputReader(StandardCharsets.UTF_8)) {
      password = out.readLine().replaceFirst("Password of the user farjoin.*: ", "");
      try (Connection db = connect(out.readLine(), password)) {
        Jdbc.run(db, "CREATE TABLE t AS SELECT 1 AS n FROM dual", "BEGIN", "DELETE FROM t");
        stop(first);
      }
    } finally {
      stop(first);
    }
    Process second = serve();
    try (BufferedReader out = second.inputReader(StandardCharsets.UTF_8);
        Connection db = connect(out.readLine(), password)) {
      assertThat(Jdbc.rows(db, "SELECT n FROM t")).containsExactly("1");
    } finally {
      stop(second);
    }
  }

  private Process serve() throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            Program.java(
                Main.class.getName(), "serve", folder.resolve("db").toString(), "--port", "0"));
    builder.environment().remove("FARJOIN_PASSWORD");
    return builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
  }

  private static Connection connect(String announcement, String password) throws SQLException {
    assertThat(announcement).startsWith("Listening on 127.0.0.1");
    String port = announcement.replaceFirst(".* port (\\d+).*", "$1");
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port + "/any", "farjoin", password);
  }

  private static void stop(Process server) throws InterruptedException {
    server.destroy();
    server.waitFor();
  }
}
