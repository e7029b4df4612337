package dev.farjoin.server;

import dev.farjoin.algebra.Type;
import dev.farjoin.engine.Binds;
import dev.farjoin.engine.Control;
import dev.farjoin.engine.Description;
import dev.farjoin.engine.Result;
import dev.farjoin.engine.Session;
import dev.farjoin.error.Failure;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A session with the transactions that PostgreSQL's clients count on: writes that are sent together
 * succeed or fail together, and after an error a transaction can only roll back.
 */
final class Backend {
  private final Session session;
  private final PgCatalog catalog;
  private boolean implicit;
  private boolean aborted;

  Backend(Session session, String databaseName) {
    this.session = session;
    catalog = new PgCatalog(session, databaseName);
  }

  Description describe(Request request, List<@Nullable Type> types) {
    return switch (request.kind()) {
      case QUERY, WRITE, OTHER ->
          session.describe(request.sql(), types.subList(0, request.parameterCount()));
      case CATALOG ->
          new Description(
              List.of(),
              catalog.query(request.sql(), Collections.nCopies(types.size(), null)).columns());
      default -> new Description(List.of(), List.of());
    };
  }

  /** With {@code more} to come before the client waits, a write opens a transaction for them. */
  Result execute(Request request, List<@Nullable Object> values, boolean more) {
    Request.Kind kind = request.kind();
    if (aborted || session.transactionFailed()) {
      if (kind == Request.Kind.COMMIT) {
        return execute(Request.of("ROLLBACK", 0), values, more);
      } else if (kind != Request.Kind.ROLLBACK) {
        throw new Failure(
                "25P02", "the transaction is aborted: statements are ignored until its end")
            .withHint("End it with ROLLBACK.");
      }
    }
    if (kind == Request.Kind.CATALOG) {
      return catalog.query(request.sql(), values);
    } else if (kind == Request.Kind.BEGIN) {
      implicit = false;
    } else if (kind == Request.Kind.WRITE && more && !session.inTransaction()) {
      session.execute("BEGIN").close();
      implicit = true;
    }
    Map<String, @Nullable Object> binds = new HashMap<>();
    for (Object value : values) {
      binds.put(Integer.toString(binds.size() + 1), value);
    }
    Result result = session.execute(request.sql(), Binds.named(binds), new Control());
    aborted = false;
    implicit &= session.inTransaction();
    return result;
  }

  /** Notes that the client has been sent an error. */
  void failed() {
    if (implicit) {
      implicit = false;
      session.rollback();
    }
    aborted = session.inTransaction();
  }

  /** Commits the writes that were sent together. */
  void sync() {
    if (implicit) {
      session.commit();
      implicit = false;
    }
  }

  boolean inExplicitTransaction() {
    return session.inTransaction() && !implicit;
  }

  /** Idle, in a transaction, or in one that has failed. */
  char status() {
    return aborted || session.transactionFailed() ? 'E' : session.inTransaction() ? 'T' : 'I';
  }
}
