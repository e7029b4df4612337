package dev.farjoin.engine;

import dev.farjoin.error.Failure;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A statement that has ended, for those who listen.
 *
 * @param run has its text, its session, and through its control the remote calls and traffic
 * @param rows those given to the caller, or those written
 * @param failure null where it succeeded, or its result was closed early
 */
record FinishedStatement(Run run, Instant ended, long rows, @Nullable Failure failure) {}
