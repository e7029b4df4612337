/** All that differs by database, behind interfaces that name no vendor. */
@NullMarked
package dev.farjoin.site;

import org.jspecify.annotations.NullMarked;
