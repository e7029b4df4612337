package dev.farjoin.plan;

import dev.farjoin.algebra.Rel;
import dev.farjoin.algebra.Rel.Scan;
import dev.farjoin.algebra.Rels;
import dev.farjoin.algebra.SiteId;
import dev.farjoin.plan.cost.CostModel;
import dev.farjoin.plan.cost.Estimator;
import dev.farjoin.plan.cost.Observations;
import dev.farjoin.plan.cost.Sites;
import dev.farjoin.plan.place.Hints;
import dev.farjoin.plan.step.Step;
import java.util.List;

/** Turns a bound query into a plan. */
public final class Planner {
  private final Sites sites;
  private final Observations observed;
  private final Request request;

  public Planner(Sites sites, Observations observed, Request request) {
    this.sites = sites;
    this.observed = observed;
    this.request = request;
  }

  public Plan plan(Rel query) {
    Estimator estimator = new Estimator(sites, observed, false);
    Hints hints = new Hints(request.hints(), query, request.pushdown());
    Rel fetched =
        Rels.rewriteAll(
            query,
            rel ->
                rel instanceof Scan scan && !scan.table().site().isLocal()
                    ? Step.at(scan.table().site(), scan)
                    : rel);
    return new Tuning(sites, estimator, new CostModel(sites, estimator), hints)
        .finish(Step.at(SiteId.LOCAL, fetched), request, List.of());
  }
}
