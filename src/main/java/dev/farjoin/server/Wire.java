package dev.farjoin.server;

import dev.farjoin.error.Failure;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** The framing of messages on one socket. One is written as {@code begin}, fields, {@code end}. */
final class Wire {
  /** What a client may send in one message before it has logged in, and after. */
  static final int LOGIN_LIMIT = 10_000;

  static final int MESSAGE_LIMIT = 32 << 20;

  private final Socket socket;
  private final ByteArrayOutputStream body = new ByteArrayOutputStream();
  private DataInputStream in;
  private DataOutputStream out;
  private char type;

  Wire(Socket socket) throws IOException {
    this.socket = socket;
    socket.setTcpNoDelay(true);
    socket.setKeepAlive(true);
    in = input(socket);
    out = output(socket);
  }

  /** Bytes that came in the clear go with the old buffer, so none passes for encrypted. */
  void startTls(SSLContext context) throws IOException {
    SSLSocket secure = (SSLSocket) context.getSocketFactory().createSocket(socket, null, true);
    secure.startHandshake();
    in = input(secure);
    out = output(secure);
  }

  /** A connection's first messages have no type. */
  Message readStartup() throws IOException {
    return new Message('\0', readBody(LOGIN_LIMIT));
  }

  Message read(int limit) throws IOException {
    char kind = (char) in.readUnsignedByte();
    return new Message(kind, readBody(limit));
  }

  /** The type of the next message. A client sends Sync or Flush before it waits for answers. */
  char peek() throws IOException {
    in.mark(1);
    char next = (char) in.readUnsignedByte();
    in.reset();
    return next;
  }

  private byte[] readBody(int limit) throws IOException {
    int length = in.readInt() - Integer.BYTES;
    if (length < 0 || length > limit) {
      throw new Failure("54000", "a message is longer than the limit of " + limit + " bytes");
    }
    // Memory grows with the bytes that arrive, not with the length that is claimed.
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException();
    }
    return bytes;
  }

  Wire begin(char kind) {
    type = kind;
    body.reset();
    return this;
  }

  Wire int8(int value) {
    body.write(value);
    return this;
  }

  Wire int16(int value) {
    return int8(value >> 8).int8(value);
  }

  Wire int32(int value) {
    return int16(value >> 16).int16(value);
  }

  Wire bytes(byte[] bytes) {
    body.writeBytes(bytes);
    return this;
  }

  /** A zero byte would end the field early, so it is shown as a replacement mark. */
  Wire string(String text) {
    return bytes(text.replace('\0', '\uFFFD').getBytes(StandardCharsets.UTF_8)).int8(0);
  }

  Wire value(byte @Nullable [] bytes) {
    return bytes == null ? int32(-1) : int32(bytes.length).bytes(bytes);
  }

  void end() throws IOException {
    out.writeByte(type);
    out.writeInt(body.size() + Integer.BYTES);
    body.writeTo(out);
  }

  /** The bare answer to a request for encryption. */
  void answer(char yesOrNo) throws IOException {
    out.writeByte(yesOrNo);
    flush();
  }

  void error(String severity, Failure failure) throws IOException {
    begin('E').field('S', severity).field('V', severity);
    field('C', failure.state()).field('M', failure.getMessage()).field('H', failure.hint());
    if (failure.position() > 0) {
      field('P', Integer.toString(failure.position()));
    }
    // Given a position, clients draw the caret themselves.
    String detail = failure.detail();
    field('D', failure.position() > 0 && detail != null && detail.endsWith("^") ? null : detail);
    // Drivers know by this name that they should prepare the statement again.
    field('R', failure instanceof Portal.StaleColumns ? "RevalidateCachedQuery" : null);
    int8(0).end();
  }

  void flush() throws IOException {
    out.flush();
  }

  private Wire field(char code, @Nullable String text) {
    return text == null ? this : int8(code).string(text);
  }

  private static DataInputStream input(Socket socket) throws IOException {
    return new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  private static DataOutputStream output(Socket socket) throws IOException {
    return new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), 1 << 16));
  }
}
