/** Runs a plan's steps and moves rows between sites. */
@NullMarked
package dev.farjoin.exec;

import org.jspecify.annotations.NullMarked;
