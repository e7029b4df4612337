package dev.farjoin.site.common;

import dev.farjoin.algebra.Type;
import dev.farjoin.error.Failure;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Reads dates and times that a driver gives as text. */
public final class IsoTimes {
  private IsoTimes() {}

  /** A DATE, TIME or TIMESTAMP, cut to microseconds. */
  public static @Nullable Object parse(@Nullable String text, Type type) {
    if (text == null) {
      return null;
    }
    try {
      return switch (type.kind()) {
        case DATE -> LocalDate.parse(text);
        case TIME ->
            LocalTime.parse(text.indexOf(':') == 1 ? "0" + text : text)
                .truncatedTo(ChronoUnit.MICROS);
        default -> LocalDateTime.parse(text.replace(' ', 'T')).truncatedTo(ChronoUnit.MICROS);
      };
    } catch (DateTimeParseException e) {
      throw new Failure("22007", "the site gave \"" + text + "\" for a " + type);
    }
  }
}
