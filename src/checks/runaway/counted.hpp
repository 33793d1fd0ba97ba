#pragma once

#include "rewrite/tree.hpp"

namespace clarion::checks::runaway {

/// Whether a loop ends whatever it reads: each turn moves a counter towards a bound that stays put, as in
/// `for (int i = 0; i < n; ++i)`. Watching such a loop could keep a compiler from unrolling or vectorising
/// it.
bool is_counted(const clang::Stmt& loop, const rewrite::Tree& tree);

}  // namespace clarion::checks::runaway
