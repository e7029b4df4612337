package dev.farjoin.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;

/** A finished run of the {@code farjoin} command, in this JVM. */
record Command(int status, String out, String err) {
  static Command run(String... arguments) {
    return withInput(new byte[0], arguments);
  }

  static Command withInput(byte[] input, String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status = Main.run(new ByteArrayInputStream(input), out, err, arguments);
    return new Command(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  static Command success(String out) {
    return new Command(0, out, "");
  }
}
