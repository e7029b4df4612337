/** What databases with a meaning of their own share: guards, look-ups, fitted types, sampling. */
@NullMarked
package dev.farjoin.site.common;

import org.jspecify.annotations.NullMarked;
