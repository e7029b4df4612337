package dev.farjoin.testing;

import com.sun.management.OperatingSystemMXBean;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** A private PostgreSQL tuned for analytic work, whose data stays in a folder between runs. */
public final class KeptPostgres implements AutoCloseable {
  private final Path folder;
  private final String password;
  private final int port;
  private final Thread stopper = new Thread(this::stop);

  /** Starts it on a free loopback port. Every account has one password, made for this folder. */
  public KeptPostgres(Path folder) throws IOException, InterruptedException {
    this.folder = folder.toAbsolutePath();
    Path secret = this.folder.resolve("password");
    if (!Files.exists(this.folder.resolve("data/PG_VERSION"))) {
      Files.createDirectories(
          folder,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      Files.writeString(secret, UUID.randomUUID().toString());
      if (Server.ROOT) {
        run(List.of("chown", "-R", "postgres", this.folder.toString()));
      }
      run(
          "initdb",
          "--username=" + Server.ADMIN,
          "--pwfile=" + secret,
          "--auth=md5",
          "--encoding=UTF8",
          "--locale=C",
          "--no-sync");
    }
    password = Files.readString(secret);
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    String settings =
        String.join(
            " --",
            "--port=" + port,
            "listen_addresses=127.0.0.1",
            "unix_socket_directories=",
            "shared_buffers=" + Math.min(3072, (memoryBytes() >> 20) / 4) + "MB",
            "work_mem=64MB",
            "maintenance_work_mem=512MB",
            "random_page_cost=1.1",
            "jit=off",
            "fsync=off",
            "max_wal_size=8GB",
            "wal_level=minimal",
            "max_wal_senders=0",
            "autovacuum=off",
            "max_connections=200");
    run("pg_ctl", "start", "--log=" + this.folder.resolve("log"), "--options=" + settings);
    Runtime.getRuntime().addShutdownHook(stopper);
  }

  /** This machine's memory. */
  public static long memoryBytes() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }

  public int port() {
    return port;
  }

  public String password() {
    return password;
  }

  public static String url(int port, String database) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + database;
  }

  /** As the administrator. */
  public Connection connect(String database) throws SQLException {
    return DriverManager.getConnection(url(port, database), Server.ADMIN, password);
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(stopper);
    stop();
  }

  private void stop() {
    try {
      run("pg_ctl", "stop", "--mode=fast");
    } catch (IOException | InterruptedException e) {
      throw new AssertionError("the server in " + folder + " did not stop", e);
    }
  }

  private void run(String name, String... arguments) throws IOException, InterruptedException {
    File[] versions = new File("/usr/lib/postgresql").listFiles();
    List<Path> debian =
        Stream.of(versions == null ? new File[0] : versions)
            .map(version -> version.toPath().resolve("bin"))
            .sorted(Comparator.reverseOrder())
            .toList();
    List<String> command = new ArrayList<>();
    if (Server.ROOT) {
      command.addAll(List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--init-groups"));
    }
    command.add(Server.program(name, "postgresql", debian));
    command.add("--pgdata=" + folder.resolve("data"));
    run(Server.words(command, arguments));
  }

  private void run(List<String> command) throws IOException, InterruptedException {
    Program program = Program.run(Map.of(), command);
    if (program.status() != 0) {
      throw new IOException("PostgreSQL in " + folder + ": " + program.output().strip());
    }
  }
}
