/** The database and its sessions: the one door for the front ends. */
@NullMarked
package dev.farjoin.engine;

import org.jspecify.annotations.NullMarked;
