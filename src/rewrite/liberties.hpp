#pragma once

#include "rewrite/tree.hpp"

namespace clarion::check {

Liberties liberties_of(const Tree& tree);

}  // namespace clarion::check
