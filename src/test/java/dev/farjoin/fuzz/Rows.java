package dev.farjoin.fuzz;

import java.util.List;

/**
 * A generated query, or the name of one.
 *
 * @param count about how many rows it gives
 */
record Rows(Node node, List<Output> outputs, int count) {
  /**
   * A column of the result.
   *
   * @param tag of all the parts that go when the column does
   */
  record Output(String name, Sort sort, Object tag) {}

  Rows with(Node node) {
    return new Rows(node, outputs, count);
  }
}
