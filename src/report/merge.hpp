#pragma once

// From the journal's entries to what a reader would count as one finding, in this order.

#include "report/report.hpp"

namespace clarion::report {

/// Takes back what channel/withdrawal.hpp describes. The notes stay.
void apply_withdrawals(Report& report);

/// The journal tells host places apart by their whole stacks. This joins those that look the same.
void merge_same_sites(std::vector<Site>& sites);

/// Sites of one kind and kernel whose causes share a line become the `related` of the first.
void merge_same_causes(std::vector<Site>& sites);

}  // namespace clarion::report
