package dev.farjoin.server;

import dev.farjoin.engine.Database;
import dev.farjoin.error.Failure;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Listens, and gives each client a thread, whose blocking writes hold back a slow one's rows. */
public final class Server implements AutoCloseable {
  /**
   * Where and how to listen.
   *
   * @param tls where given, every client must use it; needed on any address but loopback
   * @param maxConnections how many clients may be logged in at once
   */
  public record Options(InetSocketAddress address, @Nullable SSLContext tls, int maxConnections) {}

  private static final Duration LOGIN_TIME = Duration.ofSeconds(10);

  /** Sockets beyond the limit on clients, so that a full server can say so, and take cancels. */
  private static final int SPARE_SOCKETS = 200;

  private final Database database;
  private final Options options;
  private final ServerSocket listener;
  private final Semaphore seats;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Map<Long, Client> clients = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1);

  private Server(Database database, Options options, ServerSocket listener) {
    this.database = database;
    this.options = options;
    this.listener = listener;
    seats = new Semaphore(options.maxConnections());
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Starts to listen. The caller closes the database after the server. */
  public static Server start(Database database, Options options) {
    InetSocketAddress address = options.address();
    if (options.tls() == null && !address.getAddress().isLoopbackAddress()) {
      throw new Failure("22023", "listening on " + address.getHostString() + " needs TLS")
          .withHint("Give a certificate with --tls-keystore, or listen on loopback.");
    }
    ServerSocket listener;
    try {
      listener = new ServerSocket(address.getPort(), SPARE_SOCKETS, address.getAddress());
    } catch (IOException refused) {
      throw new Failure(
          "58030", "cannot listen on port " + address.getPort() + ": " + refused.getMessage());
    }
    Server server = new Server(database, options, listener);
    server.threads.execute(server::acceptAll);
    return server;
  }

  public int port() {
    return listener.getLocalPort();
  }

  private void acceptAll() {
    while (!listener.isClosed()) {
      try {
        admit(listener.accept());
      } catch (IOException closedOrOutOfFiles) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
      }
    }
  }

  private void admit(Socket socket) {
    sockets.add(socket);
    if (sockets.size() - SPARE_SOCKETS > options.maxConnections() || listener.isClosed()) {
      hangUp(socket);
      return;
    }
    try {
      Future<?> deadline =
          timer.schedule(() -> hangUp(socket), LOGIN_TIME.toSeconds(), TimeUnit.SECONDS);
      threads.execute(() -> serve(socket, deadline));
    } catch (RejectedExecutionException closing) {
      hangUp(socket);
    }
  }

  private void serve(Socket socket, Future<?> loginDeadline) {
    try {
      Wire wire = new Wire(socket);
      try {
        Map<String, String> startup = Login.accept(wire, options.tls(), database, this::cancel);
        loginDeadline.cancel(false);
        if (startup != null) {
          seat(wire, startup);
        }
      } catch (Failure fatal) {
        wire.error("FATAL", fatal);
        wire.flush();
      }
    } catch (IOException gone) {
      // The client has left, and its session is closed; there is no one to tell.
    } finally {
      loginDeadline.cancel(false);
      hangUp(socket);
    }
  }

  private void seat(Wire wire, Map<String, String> startup) throws IOException {
    if (!seats.tryAcquire()) {
      throw new Failure("53300", "too many connections: the limit is " + options.maxConnections());
    }
    try (Client client =
        new Client(wire, database.session(startup.getOrDefault("user", "")), startup)) {
      clients.put(client.cancelKey(), client);
      try {
        client.converse();
      } finally {
        clients.remove(client.cancelKey());
      }
    } finally {
      seats.release();
    }
  }

  private void cancel(long key) {
    Client client = clients.get(key);
    if (client != null) {
      client.cancel();
    }
  }

  private void hangUp(Socket socket) {
    sockets.remove(socket);
    shut(socket);
  }

  private static void shut(Closeable socket) {
    try {
      socket.close();
    } catch (IOException alreadyBroken) {
      // It is as closed as it can be.
    }
  }

  /** Cancels what runs, rolls back what is open, and waits for the clients' threads. */
  @Override
  public void close() {
    shut(listener);
    sockets.forEach(this::hangUp);
    clients.values().forEach(Client::cancel);
    timer.shutdownNow();
    threads.shutdown();
    try {
      threads.awaitTermination(10, TimeUnit.SECONDS);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
