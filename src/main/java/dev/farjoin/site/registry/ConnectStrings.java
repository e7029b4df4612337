package dev.farjoin.site.registry;

import dev.farjoin.error.Failure;
import dev.farjoin.site.Passwords;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The forms that may follow USING. */
final class ConnectStrings {
  private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])";
  private static final String ORACLE = "jdbc:oracle:thin:@";

  private static final Pattern URI =
      pattern(
          "(?:jdbc:)?(?<scheme>postgres(?:ql)?|mysql|mariadb)://"
              + "(?:(?![^/?@]*(?:/[^?@]*)?\\?[\\w.-]+=)(?<user>[^:/?]*)(?::(?<password>.*))?@)?"
              + "(?<hosts>[^/?]*)(?:/(?<database>[^?]*))?(?<query>\\?.*)?");
  private static final Pattern ORACLE_LOGIN =
      pattern("(?<user>[\\w$#]+)/(?:\"(?<quoted>[^\"]*)\"|(?<password>.+))@(?<rest>[^@]+)");
  private static final Pattern TWO_TASK =
      pattern("T:(?<host>" + HOST + ")(?:[/:](?<port>\\d+))?:(?<sid>[\\w$#.]+)");
  private static final Pattern HOST_PORT_SID = pattern(HOST + ":\\d+:[\\w$#.]+");
  private static final Pattern EASY_CONNECT =
      pattern("(?<protocol>tcps?://|//)?(?<rest>" + HOST + "(?::\\d+)?/[\\w$#.:/-]+(?:\\?.*)?)");
  private static final Pattern DESCRIPTOR = pattern("\\(\\s*DESCRIPTION.*\\)");
  private static final Pattern SERVICE_NAME = pattern("(?:TNS:)?(?<name>[\\w$#.-]+)");

  private ConnectStrings() {}

  static Address resolve(String connectString, NamesFile names) {
    String text = connectString.strip();
    Matcher login = ORACLE_LOGIN.matcher(text);
    if (login.matches()) {
      String quoted = login.group("quoted");
      return new Address(
          resolve(login.group("rest"), names).url(),
          login.group("user"),
          quoted != null ? quoted : login.group("password"));
    }
    Matcher service = SERVICE_NAME.matcher(text);
    String spelledOut = service.matches() ? names.lookUp(service.group("name")) : text;
    return direct(spelledOut).orElseThrow(() -> unknownForm(spelledOut));
  }

  private static Optional<Address> direct(String text) {
    Matcher uri = URI.matcher(text);
    if (uri.matches()) {
      return Optional.of(fromUri(uri));
    }
    if (text.regionMatches(true, 0, "jdbc:", 0, 5)) {
      return Optional.of(Address.of("jdbc:" + text.substring(5)));
    }
    return oracle(text).map(target -> Address.of(ORACLE + target));
  }

  /** Neither driver takes a login before the host, and MariaDB's serves MySQL too. */
  private static Address fromUri(Matcher uri) {
    boolean postgres = uri.group("scheme").toLowerCase(Locale.ROOT).startsWith("postgres");
    String hosts = uri.group("hosts");
    String url =
        (postgres ? "jdbc:postgresql://" : "jdbc:mariadb://")
            + (hosts.isEmpty() || hosts.startsWith(":") ? "localhost" + hosts : hosts)
            + "/"
            + Optional.ofNullable(uri.group("database")).orElse("")
            + Optional.ofNullable(uri.group("query")).orElse("");
    return new Address(url, unescape(uri.group("user")), unescape(uri.group("password")));
  }

  private static Optional<String> oracle(String text) {
    Matcher twoTask = TWO_TASK.matcher(text);
    if (twoTask.matches()) {
      String port = Optional.ofNullable(twoTask.group("port")).orElse("1521");
      return Optional.of(twoTask.group("host") + ":" + port + ":" + twoTask.group("sid"));
    }
    Matcher easy = EASY_CONNECT.matcher(text);
    if (easy.matches()) {
      return Optional.of(easy.group("protocol") == null ? "//" + text : text);
    }
    boolean asItIs = HOST_PORT_SID.matcher(text).matches() || DESCRIPTOR.matcher(text).matches();
    return asItIs ? Optional.of(text) : Optional.empty();
  }

  private static @Nullable String unescape(@Nullable String part) {
    return part == null || part.isEmpty() ? null : Passwords.unescape(part);
  }

  /** Does not quote the text: a password in a form that we cannot read could not be masked. */
  private static Failure unknownForm(String text) {
    return new Failure(
            "08001",
            text.isEmpty() ? "the connect string is empty" : "the connect string has no known form")
        .withHint(
            "Write a JDBC URL (jdbc:sqlite:/data/shop.db), a URI (postgresql://host/db,"
                + " mysql://host/db), host:port/service or T:host:sid for Oracle, or a name from"
                + " the names file.");
  }

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  }
}
