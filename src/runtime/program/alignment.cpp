#include <clarion/dtype.hpp>

#include <algorithm>

#include "runtime/program/program_state.hpp"

namespace clarion::detail {

std::size_t alignment_assumed_in(std::string_view text) {
    for (const std::string_view makes_types : {"##", "aligned", "vector_size", "vector_type", "typeof"}) {
        if (text.find(makes_types) != std::string_view::npos) return buffer_alignment;
    }
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz_0123456789";
    std::size_t largest = sizeof(std::size_t);
    for (std::size_t at = text.find_first_of(letters); at != std::string_view::npos;) {
        const std::size_t end = text.find_first_not_of(letters, at);
        largest =
            std::max(largest, DType::from_kernel_name(text.substr(at, end - at)).value_or(DType{}).size);
        at = text.find_first_of(letters, end);
    }
    return largest;
}

}  // namespace clarion::detail
