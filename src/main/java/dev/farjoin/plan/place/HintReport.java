package dev.farjoin.plan.place;

import org.jspecify.annotations.Nullable;

/**
 * What became of a hint.
 *
 * @param ignoredBecause null where it was used
 */
public record HintReport(String text, @Nullable String ignoredBecause) {}
