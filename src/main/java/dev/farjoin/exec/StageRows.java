package dev.farjoin.exec;

import com.google.common.collect.AbstractIterator;
import dev.farjoin.algebra.Expr.Literal;
import dev.farjoin.algebra.Rel;
import dev.farjoin.algebra.Rel.Sort;
import dev.farjoin.plan.rewrite.Cardinality;
import dev.farjoin.site.LocalConnection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a stage a page at a time, which unlike a stream is safe while other steps are loading. */
final class StageRows extends AbstractIterator<@Nullable Object[]> {
  private static final long PAGE_ROWS = 8192;

  private final LocalConnection local;
  private final Rel stage;
  private Iterator<@Nullable Object[]> page = Collections.emptyIterator();
  private long offset;
  private boolean lastPage;

  StageRows(LocalConnection local, Rel stage) {
    this.local = local;
    this.stage = stage;
    this.lastPage = Cardinality.isEmpty(stage);
  }

  @Override
  protected @Nullable Object @Nullable [] computeNext() {
    if (!page.hasNext() && !lastPage) {
      List<@Nullable Object[]> rows =
          local.fetch(new Sort(stage, List.of(), Literal.of(offset), Literal.of(PAGE_ROWS)));
      offset += PAGE_ROWS;
      lastPage = rows.size() < PAGE_ROWS;
      page = rows.iterator();
    }
    return page.hasNext() ? page.next() : endOfData();
  }
}
