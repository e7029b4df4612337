/** Oracle Database, as far as its manuals settle what it does. */
@NullMarked
package dev.farjoin.site.oracle;

import org.jspecify.annotations.NullMarked;
