package dev.farjoin.site.duckdb;

import com.google.common.collect.MapMaker;
import dev.farjoin.algebra.JavaFunction;
import dev.farjoin.algebra.Type;
import dev.farjoin.error.Failure;
import dev.farjoin.site.sql.Literals;
import dev.farjoin.site.sql.Raised;
import dev.farjoin.site.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Lets DuckDB call Java functions. Registering one is a change to DuckDB's catalog, which an open
 * transaction would not see and nothing undoes. So two dispatchers are registered at the start, and
 * a call's first argument says which function is meant, for as long as some plan holds it.
 */
final class JavaCalls {
  private static final String DETERMINISTIC = "farjoin_java";
  private static final String VOLATILE = "farjoin_java_volatile";
  private static final AtomicLong COUNT = new AtomicLong();
  private static final Map<JavaFunction, String> KEYS = new MapMaker().weakKeys().makeMap();
  private static final Map<String, JavaFunction> FUNCTIONS = new MapMaker().weakValues().makeMap();

  private JavaCalls() {}

  static synchronized void register(Connection database) throws SQLException {
    for (String name : List.of(DETERMINISTIC, VOLATILE)) {
      try (DuckDBLogicalType text = DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
          DuckDBScalarFunctionBuilder dispatcher = DuckDBFunctions.scalarFunction()) {
        dispatcher.withName(name).withVarArgs(text).withReturnType(text);
        if (name.equals(VOLATILE)) {
          dispatcher.withVolatile();
        }
        dispatcher.withVectorizedFunction(JavaCalls::dispatch).register(database);
      }
    }
  }

  static Sql call(JavaFunction function, List<Sql> args) {
    String key = KEYS.computeIfAbsent(function, f -> f.name() + "#" + COUNT.incrementAndGet());
    FUNCTIONS.put(key, function);
    StringBuilder text = new StringBuilder(function.deterministic() ? DETERMINISTIC : VOLATILE);
    text.append('(').append(Literals.quoted(key));
    args.forEach(arg -> text.append(", ").append(TextCarrier.pack(arg)));
    return TextCarrier.unpack(text.append(')').toString(), function.result());
  }

  private static void dispatch(DuckDBDataChunkReader input, DuckDBWritableVector output) {
    int rows = (int) input.rowCount();
    if (rows == 0) {
      return;
    }
    JavaFunction function = Objects.requireNonNull(FUNCTIONS.get(input.vector(0).getString(0)));
    List<Type> parameters = function.parameters();
    @Nullable String[] results = new String[rows];
    try {
      for (int row = 0; row < rows; row++) {
        @Nullable Object[] args = new Object[parameters.size()];
        for (int i = 0; i < args.length; i++) {
          String text = input.vector(i + 1L).getString(row);
          args[i] = text == null ? null : TextCarrier.parse(text, parameters.get(i));
        }
        Object result = function.body().apply(args);
        results[row] = result == null ? null : TextCarrier.print(result);
      }
    } catch (Failure failure) {
      throw raise(failure.state(), failure.fullText());
    } catch (RuntimeException | StackOverflowError e) {
      throw raise("38000", "function " + function.name() + " failed: " + e);
    }
    output.setStrings(0, results);
  }

  private static RuntimeException raise(String state, String message) {
    return new IllegalStateException(Raised.text(state, message));
  }
}
