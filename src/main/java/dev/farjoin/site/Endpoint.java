package dev.farjoin.site;

import dev.farjoin.algebra.SiteId;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a link leads, and as whom.
 *
 * @param url a JDBC URL, which may itself hold a password
 * @param statementTimeout zero for none
 */
public record Endpoint(
    SiteId site,
    String url,
    @Nullable String user,
    @Nullable String password,
    Duration connectTimeout,
    Duration statementTimeout,
    boolean readOnly) {
  private static final String HIDDEN = "***";
  private static final String SECRET_KEY = "(?i)[\\w.]*(?:password|pwd|secret|token)\\w*\\s*=\\s*";

  /** Where URLs keep secrets: after ? or &amp;, after a semicolon, before @, and Oracle's form. */
  private static final List<Pattern> SECRETS =
      List.of(
          Pattern.compile("[?&]" + SECRET_KEY + "([^&]+)"),
          Pattern.compile(";\\s*" + SECRET_KEY + "(\\{(?:[^}]|}})*+}|[^;]+)"),
          Pattern.compile("[(,]\\s*" + SECRET_KEY + "([^,)]+)"),
          Pattern.compile("://[^/:@;?]*:(?!\\d+[/;?,])(.+)@"),
          Pattern.compile("(?i)^jdbc:oracle:\\w+:[^/@]+/(\"[^\"]*\"|[^@]+)@"));

  /** A writable endpoint that waits ten seconds to connect, and without limit for a statement. */
  public static Endpoint of(
      String link, String url, @Nullable String user, @Nullable String password) {
    return new Endpoint(
        new SiteId(link), url, user, password, Duration.ofSeconds(10), Duration.ZERO, false);
  }

  /** The URL, fit to show. */
  public String safeUrl() {
    return hideSecrets(url);
  }

  /** Any URL, with the places that hold secrets blanked out. */
  public static String hideSecrets(String url) {
    String safe = url;
    for (Pattern pattern : SECRETS) {
      safe =
          pattern
              .matcher(safe)
              .replaceAll(
                  match -> {
                    String whole = match.group();
                    return Matcher.quoteReplacement(
                        whole.substring(0, match.start(1) - match.start())
                            + HIDDEN
                            + whole.substring(match.end(1) - match.start()));
                  });
    }
    return safe;
  }

  /** A driver's message without this endpoint's secrets. */
  public String redact(String message) {
    String safe = message.replace(url, safeUrl());
    for (String secret : secrets()) {
      safe = safe.replace(secret, HIDDEN);
    }
    return safe;
  }

  /** Longest first, so that hiding one leaves no part of another. */
  private List<String> secrets() {
    List<String> secrets = new ArrayList<>();
    if (password != null && !password.isEmpty()) {
      secrets.add(password);
    }
    for (Pattern pattern : SECRETS) {
      pattern.matcher(url).results().forEach(match -> addSpellings(match.group(1), secrets));
    }
    secrets.sort(Comparator.comparingInt(String::length).reversed());
    return secrets;
  }

  private static void addSpellings(String secret, List<String> secrets) {
    secrets.add(secret);
    String wellEscaped = secret.replaceAll("%(?!\\p{XDigit}{2})", "%25");
    secrets.add(URLDecoder.decode(wellEscaped, StandardCharsets.UTF_8));
  }

  @Override
  public String toString() {
    return site + " (" + safeUrl() + ")";
  }
}
