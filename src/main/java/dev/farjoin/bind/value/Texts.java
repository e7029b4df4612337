package dev.farjoin.bind.value;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import dev.farjoin.error.Failure;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** The functions of text that no operator of the algebra covers. */
public final class Texts {
  private static final int LONGEST = 100_000_000;

  private Texts() {}

  /** A negative start counts from the end, and searches backward. */
  public static long find(String text, String sought, long start, long occurrence) {
    if (occurrence < 1) {
      throw new Failure("22023", "the occurrence that INSTR seeks must be at least 1");
    }
    int[] all = text.codePoints().toArray();
    int[] part = sought.codePoints().toArray();
    int last = all.length - part.length;
    long left = occurrence;
    for (long at = start < 0 ? Math.min(all.length + start, last) : start - 1;
        at >= 0 && at <= last;
        at += Long.signum(start)) {
      if (Arrays.equals(all, (int) at, (int) at + part.length, part, 0, part.length)
          && --left == 0) {
        return at + 1;
      }
    }
    return 0;
  }

  public static byte[] utf8(Object value) {
    return value instanceof byte[] bytes
        ? bytes
        : ((String) value).getBytes(StandardCharsets.UTF_8);
  }

  @SuppressWarnings("deprecation") // Weak, but it is the function that was asked for.
  public static String md5(byte[] bytes) {
    return Hashing.md5().hashBytes(bytes).toString();
  }

  public static String initcap(String text) {
    StringBuilder out = new StringBuilder();
    boolean inWord = false;
    for (int c : text.codePoints().toArray()) {
      out.appendCodePoint(inWord ? Character.toLowerCase(c) : Character.toUpperCase(c));
      inWord = Character.isLetterOrDigit(c);
    }
    return out.toString();
  }

  public static String translate(String text, String from, String to) {
    List<Integer> sought = from.codePoints().boxed().toList();
    int[] replacements = to.codePoints().toArray();
    StringBuilder out = new StringBuilder();
    for (int c : text.codePoints().toArray()) {
      int place = sought.indexOf(c);
      if (place < replacements.length) {
        out.appendCodePoint(place < 0 ? c : replacements[place]);
      }
    }
    return out.toString();
  }

  public static String repeat(String text, long count) {
    if (count > LONGEST / Math.max(1, text.length())) {
      throw new Failure("54000", "REPEAT would give more than " + LONGEST + " characters");
    }
    return text.repeat((int) Math.max(0, count));
  }

  public static String part(String text, String separator, long number) {
    if (number == 0) {
      throw new Failure("22023", "the parts of SPLIT_PART are counted from 1, or back from -1");
    }
    List<String> parts =
        separator.isEmpty() ? List.of(text) : Splitter.on(separator).splitToList(text);
    long index = number < 0 ? parts.size() + number : number - 1;
    return index >= 0 && index < parts.size() ? parts.get((int) index) : "";
  }

  public static String character(long code) {
    if (code < 0
        || code > Character.MAX_CODE_POINT
        || Character.getType((int) code) == Character.SURROGATE) {
      throw new Failure("22023", code + " is not the code of a character");
    }
    return Character.toString((int) code);
  }
}
