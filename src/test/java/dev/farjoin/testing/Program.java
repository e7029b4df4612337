package dev.farjoin.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A finished run of another program, with its output and errors together. */
public record Program(int status, String output) {
  public static Program run(Map<String, String> environment, List<String> command)
      throws IOException, InterruptedException {
    Path log = Files.createTempFile("farjoin-program", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      process.getOutputStream().close();
      if (!process.waitFor(2, TimeUnit.MINUTES)) {
        throw new AssertionError(command.get(0) + " did not end: " + Files.readString(log));
      }
      return new Program(process.exitValue(), new String(Files.readAllBytes(log), UTF_8));
    } finally {
      process.destroyForcibly();
      Files.delete(log);
    }
  }

  /** The command for a JVM with the tests' class path. */
  public static List<String> java(String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                jdkTool("java"),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path")));
    command.addAll(List.of(arguments));
    return command;
  }

  public static String jdkTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }
}
