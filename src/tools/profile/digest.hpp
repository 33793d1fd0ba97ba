#pragma once

// Hashes of the host's side of a transfer. The gaps between its rows do not count.

#include <optional>

#include "base/checksum.hpp"
#include "intercept/gatherer.hpp"
#include "intercept/host_spans.hpp"

namespace clarion::tools::profile {

using base::mix;
using intercept::Validity;

constexpr std::size_t bytes_in(const intercept::HostSpan& span) {
    return span.region[0] * span.region[1] * span.region[2];
}

/// Of a few hundred bytes, so it only tells which transfers are worth comparing.
struct Sample {
    std::uint64_t hash = 0;
    bool is_whole = false;
    bool is_uniform = false;      ///< Such as zeros, or one number.
    bool is_distinctive = false;  ///< It is varied and long enough not to be met twice by chance.
};

std::optional<Sample> sample_of(const intercept::HostSpan& span, Validity validity = Validity::sure);

std::optional<std::uint64_t> hash_of(const intercept::HostSpan& span, Validity validity = Validity::sure);

/// Whether the span holds these bytes, from its byte `offset` on.
bool holds_at(const intercept::HostSpan& span, std::size_t offset, std::string_view bytes);

}  // namespace clarion::tools::profile
