package dev.farjoin.testing;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * A loopback TCP relay in front of a test server. It counts traffic outside the product, and can
 * delay, throttle and cut it. An exchange is one turn of a connection: a request, or its answer.
 */
public final class Relay implements AutoCloseable {
  /** Sees each piece of data before it is passed on, and may block or cut. */
  public interface Observer {
    /** False cuts the connection, and the data is lost. */
    boolean allows(boolean request, String data, long exchange);
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Packet(byte[] data, long due) {}

  private static final Packet END = new Packet(new byte[0], 0);

  private final int target;
  private final ServerSocket listener;
  private final Set<Pair> pairs = ConcurrentHashMap.newKeySet();
  private final AtomicLong sent = new AtomicLong();
  private final AtomicLong received = new AtomicLong();
  private final AtomicLong trips = new AtomicLong();
  private final AtomicLong exchanges = new AtomicLong();
  private final AtomicLong wireFree = new AtomicLong(System.nanoTime());
  private volatile long oneWayNanos;
  private volatile double nanosPerByte;
  private volatile boolean down;
  private volatile Observer observer;

  /** Listens on a free loopback port, and forwards to this one. */
  public Relay(int target) {
    this.target = target;
    try {
      listener = new ServerSocket(0, 128, InetAddress.getLoopbackAddress());
    } catch (IOException cause) {
      throw new UncheckedIOException(cause);
    }
    start(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** The URL with this relay's port in place of the server's. */
  public String reroute(String url) {
    return url.replace(":" + target, ":" + port());
  }

  /** Slows the wire; a bandwidth of 0 is unlimited. */
  public Relay shape(Duration roundTrip, double bytesPerSecond) {
    oneWayNanos = roundTrip.toNanos() / 2;
    nanosPerByte = bytesPerSecond == 0 ? 0 : 1e9 / bytesPerSecond;
    return this;
  }

  /** Zeroes the counters and forgets the observer. */
  public void reset() {
    observer = null;
    sent.set(0);
    received.set(0);
    trips.set(0);
    exchanges.set(0);
  }

  /** Bytes toward the server. */
  public long bytesSent() {
    return sent.get();
  }

  public long bytesReceived() {
    return received.get();
  }

  public long bytes() {
    return sent.get() + received.get();
  }

  public long roundTrips() {
    return trips.get();
  }

  public long exchanges() {
    return exchanges.get();
  }

  public int openConnections() {
    return pairs.size();
  }

  public void observe(Observer observer) {
    this.observer = observer;
  }

  /** Resets, then cuts the connection that carries the Nth exchange, counted from 1. */
  public AtomicBoolean cutAt(long n) {
    reset();
    AtomicBoolean cut = new AtomicBoolean();
    observe((request, data, exchange) -> exchange != n || !cut.compareAndSet(false, true));
    return cut;
  }

  public void cutAll() {
    pairs.forEach(Pair::close);
  }

  /** While down, it has no connections and drops each new one. */
  public void setDown(boolean down) {
    this.down = down;
    if (down) {
      cutAll();
    }
  }

  @Override
  public void close() {
    closeQuietly(listener);
    cutAll();
  }

  private void accept() {
    while (!listener.isClosed()) {
      Socket client = null;
      try {
        client = listener.accept();
        if (down) {
          client.close();
        } else {
          new Pair(client, new Socket(InetAddress.getLoopbackAddress(), target)).open();
        }
      } catch (IOException closedOrRefused) {
        closeQuietly(client);
      }
    }
  }

  private final class Pair {
    private final Socket client;
    private final Socket server;
    private Boolean lastWasRequest;
    private long exchange;

    Pair(Socket client, Socket server) {
      this.client = client;
      this.server = server;
    }

    void open() throws IOException {
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      pairs.add(this);
      pump(client, server, true);
      pump(server, client, false);
    }

    private void pump(Socket from, Socket to, boolean request) {
      BlockingQueue<Packet> inFlight = new ArrayBlockingQueue<>(128);
      start(() -> read(from, request, inFlight));
      start(() -> write(to, inFlight));
    }

    private void read(Socket from, boolean request, BlockingQueue<Packet> inFlight)
        throws InterruptedException {
      byte[] buffer = new byte[32 * 1024];
      try {
        InputStream in = from.getInputStream();
        for (int n = in.read(buffer); n > 0; n = in.read(buffer)) {
          long turn = count(request, n);
          Observer watching = observer;
          if (watching != null
              && !watching.allows(
                  request, new String(buffer, 0, n, StandardCharsets.ISO_8859_1), turn)) {
            close();
            break;
          }
          long now = System.nanoTime();
          long cost = (long) (n * nanosPerByte);
          long onWire = wireFree.updateAndGet(free -> Math.max(free, now) + cost);
          inFlight.put(new Packet(Arrays.copyOf(buffer, n), onWire + oneWayNanos));
        }
      } catch (IOException broken) {
        // The writer closes both ends once it has passed on what came before.
      }
      inFlight.put(END);
    }

    private void write(Socket to, BlockingQueue<Packet> inFlight) throws InterruptedException {
      for (Packet packet = inFlight.take(); packet.data().length > 0; packet = inFlight.take()) {
        while (System.nanoTime() < packet.due()) {
          LockSupport.parkNanos(packet.due() - System.nanoTime());
        }
        try {
          to.getOutputStream().write(packet.data());
        } catch (IOException broken) {
          close();
        }
      }
      close();
    }

    private synchronized long count(boolean request, int bytes) {
      (request ? sent : received).addAndGet(bytes);
      if (lastWasRequest == null || lastWasRequest != request) {
        lastWasRequest = request;
        exchange = exchanges.incrementAndGet();
        if (!request) {
          trips.incrementAndGet();
        }
      }
      return exchange;
    }

    void close() {
      closeQuietly(client);
      closeQuietly(server);
      pairs.remove(this);
    }
  }

  private interface Task {
    void run() throws InterruptedException;
  }

  private static void start(Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (InterruptedException stopped) {
                Thread.currentThread().interrupt();
              }
            },
            "relay");
    thread.setDaemon(true);
    thread.start();
  }

  private static void closeQuietly(AutoCloseable socket) {
    try {
      if (socket != null) {
        socket.close();
      }
    } catch (Exception alreadyGone) {
      // Nothing is left to release.
    }
  }
}
