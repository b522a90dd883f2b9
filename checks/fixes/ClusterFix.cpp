// smem-cluster-lifetime: synchronizes the cluster before a remote access, or before the exit.
#include "checks/fixes/Proposal.h"
#include "checks/fixes/barriers/Barriers.h"
#include "checks/fixes/barriers/Separation.h"

namespace smem::fixes {

static void addClusterBarrier(Plan &Fixes, const FixRequest &Request, const Gap &Place,
                              bool Replace) {
  const auto Barrier = placeBarrier(Request, Place, Scope::Cluster);
  if (!Barrier || Barrier->AfterExit)
    return;
  if (Replace)
    Fixes.replace(Place, Barrier->Barrier);
  else
    Fixes.insert(Place, Barrier->Barrier);
}

Plan planClusterBarrier(const FixRequest &Request) {
  Plan Fixes;
  const auto &Remote = Request.Witness.Second ? Request.Witness.Second : Request.Witness.First;
  if (!Remote)
    return Fixes;
  for (const Gap &Access : gapsAlong(Request.pathOf(*Remote))) {
    const size_t End = Access.statements().size();
    if (Request.Witness.Missing == MissingOrder::ClusterExit) {
      for (Gap Place = Access.at(Access.Index + 1); Place.Index < End; ++Place.Index)
        if (barrierScope(Place.next()) == Scope::Block)
          addClusterBarrier(Fixes, Request, Place, true);
      addClusterBarrier(Fixes, Request, Access.at(End), false);
      addClusterBarrier(Fixes, Request, Access.at(Access.Index + 1), false);
      continue;
    }
    for (size_t Index = Access.Index; Index-- > 0;)
      if (barrierScope(Access.at(Index).next()) == Scope::Block)
        addClusterBarrier(Fixes, Request, Access.at(Index), true);
    addClusterBarrier(Fixes, Request, Stretch{Access.at(0)}.settle(Access.Index), false);
  }
  return Fixes;
}

} // namespace smem::fixes
