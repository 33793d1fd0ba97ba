#pragma once

#include <clarion/argument.hpp>

#include <string>
#include <vector>

namespace clarion::detail {

using Space = Parameter::Space;

struct Signature {
    std::string name;
    std::vector<Parameter> parameters;

    bool operator==(const Signature&) const = default;
};

}  // namespace clarion::detail
