package dev.farjoin.engine;

import dev.farjoin.catalog.Catalog;
import dev.farjoin.catalog.Edit;
import dev.farjoin.catalog.Entry;
import dev.farjoin.catalog.Link;
import dev.farjoin.catalog.ScramVerifier;
import dev.farjoin.catalog.User;
import dev.farjoin.error.Failure;
import dev.farjoin.sql.Ddl;
import dev.farjoin.sql.Name;
import dev.farjoin.sql.Password;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The users of a database. Their names differ in more than letter case, and match in any. */
final class Users {
  /** The catalog has the owner only once a password is set. */
  private static final User NEW_OWNER = User.named(Database.OWNER, true);

  private final Instance instance;

  Users(Instance instance) {
    this.instance = instance;
  }

  User named(String name) {
    User user = find(instance.catalog(), name);
    if (user == null) {
      throw new Failure("28000", "user " + name + " does not exist");
    }
    return user;
  }

  Optional<ScramVerifier> verifier(String name) {
    return Optional.ofNullable(find(instance.catalog(), name))
        .flatMap(user -> user.verifier(instance.store().secrets()));
  }

  void setPassword(String name, String password) {
    instance.administer(
        catalog -> put(withPassword(instance, named(name), new Password(password, false))));
  }

  static void create(Call call, Ddl.CreateUser create) {
    call.names().requireAdmin("create a user");
    Name name = create.name();
    call.instance()
        .administer(
            catalog -> {
              if (isPublic(name) || find(catalog, name.text()) != null) {
                throw new Failure("42710", "user " + name + " already exists");
              }
              User user = User.named(name.text(), create.admin());
              return put(withPassword(call.instance(), user, create.password()));
            });
  }

  static void alter(Call call, Ddl.AlterUser alter) {
    Password password = alter.password();
    Boolean admin = alter.admin();
    if (admin != null
        || !alter.name().text().equalsIgnoreCase(call.session().user())
        || (password != null && password.fromEnvironment())) {
      call.names().requireAdmin("change a user, but for one's own password");
    }
    call.instance()
        .administer(
            catalog -> {
              User user = require(catalog, alter.name());
              if (admin != null) {
                checkNotOwner(user, !admin);
                user = user.withAdmin(admin);
              }
              return put(password == null ? user : withPassword(call.instance(), user, password));
            });
  }

  static void drop(Call call, Ddl.Drop drop) {
    call.names().requireAdmin("drop a user");
    Name name = drop.name().last();
    call.instance()
        .administer(
            catalog -> {
              if (drop.ifExists() && find(catalog, name.text()) == null) {
                return List.of();
              }
              User user = require(catalog, name);
              checkNotOwner(user, true);
              if (user.name().equals(call.session().user())) {
                throw new Failure("55006", "a session cannot drop its own user");
              }
              List<Edit> edits = new ArrayList<>(List.of(Edit.remove(user.entry())));
              for (Entry link : catalog.all(Entry.Kind.LINK)) {
                if (new Link(link).grantees().contains(user.name())) {
                  edits.add(Edit.put(new Link(link).withGrant(user.name(), false).entry()));
                }
              }
              return edits;
            });
    for (Session session : call.instance().sessions()) {
      if (session.user().equalsIgnoreCase(name.text())) {
        call.instance().background().execute(session::close);
      }
    }
  }

  static boolean isPublic(Name name) {
    return name.text().equalsIgnoreCase(Link.PUBLIC);
  }

  static User require(Catalog catalog, Name name) {
    User user = find(catalog, name.text());
    if (user == null) {
      throw Catalog.unknown(Entry.Kind.USER, name, catalog.names(Entry.Kind.USER));
    }
    return user;
  }

  private static @Nullable User find(Catalog catalog, String name) {
    Entry entry = catalog.get(Entry.Kind.USER, name);
    entry = entry != null ? entry : catalog.find(Entry.Kind.USER, new Name(name, false, 0));
    if (entry != null) {
      return new User(entry);
    }
    return name.equalsIgnoreCase(Database.OWNER) ? NEW_OWNER : null;
  }

  private static void checkNotOwner(User user, boolean demoted) {
    if (demoted && user.name().equals(Database.OWNER)) {
      throw new Failure("42501", "user " + Database.OWNER + " is always an administrator");
    }
  }

  private static User withPassword(Instance instance, User user, Password password) {
    String text = password.fromEnvironment() ? System.getenv(password.value()) : password.value();
    if (text == null || text.isEmpty()) {
      throw new Failure("22023", "a user's password cannot be empty");
    }
    return user.withPassword(text, instance.store().secrets());
  }

  private static List<Edit> put(User user) {
    return List.of(Edit.put(user.entry()));
  }
}
