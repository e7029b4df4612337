/** MariaDB and MySQL, both through MariaDB's driver. */
@NullMarked
package dev.farjoin.site.mariadb;

import org.jspecify.annotations.NullMarked;
