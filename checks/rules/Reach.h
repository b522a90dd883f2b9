// Whether an access that goes too far shows a fault, or only input that the kernel is not meant
// for.
#pragma once

#include "checks/rules/Rule.h"

namespace smem {

/// A mask or a modulus establishes an index's range. Other input is taken to be in range.
inline Proof proofOfReach(const Access &Event) {
  const bool InputDecides = (Event.AddressTaint & (taint::Data | taint::Hashed)) != 0 ||
                            (Event.ControlTaint & taint::DataBound) != 0;
  return InputDecides ? Proof::OnlyPossible : Proof::Unrefuted;
}

} // namespace smem
