#pragma once

#include "checks/uninit/values/variables.hpp"

namespace clarion::checks::uninit {

/// The places that a loop has stored to by the time that it ends, such as all of `a` in
/// `for (int k = 0; k < 4; ++k) a[k] = 0;`. Each stands for all of its offsets.
std::vector<Place> places_filled_by(const clang::ForStmt& loop, const Variables& variables, const Tree& tree);

}  // namespace clarion::checks::uninit
