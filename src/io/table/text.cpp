#include "io/table/text.hpp"

#include <fmt/format.h>

namespace clarion::io {

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 40;
    return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

}  // namespace clarion::io
