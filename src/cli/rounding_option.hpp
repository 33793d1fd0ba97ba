#pragma once

#include <clarion/blur.hpp>

#include "cli/option.hpp"

namespace clarion::cli {

inline Option rounding_option(Rounding& target) {
    return {"--rounding", "nearest|down", "How a blur's mean becomes a whole number (default: nearest)",
            choice_into<Rounding>(target, {{"nearest", Rounding::nearest}, {"down", Rounding::down}})};
}

}  // namespace clarion::cli
