/** Links, views, synonyms, functions and users, stored with the local data. */
@NullMarked
package dev.farjoin.catalog;

import org.jspecify.annotations.NullMarked;
