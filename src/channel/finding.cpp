#include "channel/finding.hpp"

namespace clarion::channel {

std::string_view name_of(Kind kind) {
    switch (kind) {
        case Kind::out_of_bounds: return "out-of-bounds";
        case Kind::misaligned: return "misaligned";
        case Kind::read_only_write: return "read-only-write";
        case Kind::arg_size: return "arg-size";
        case Kind::arg_type: return "arg-type";
        case Kind::arg_unset: return "arg-unset";
        case Kind::launch_size: return "launch-size";
        case Kind::launch_dims: return "launch-dims";
        case Kind::build_failed: return "build-failed";
        case Kind::released_object: return "released-object";
        case Kind::transfer_range: return "transfer-range";
        case Kind::api_error: return "api-error";
        case Kind::leak: return "leak";
        case Kind::uninitialized: return "uninitialized";
        case Kind::data_race: return "data-race";
        case Kind::barrier_divergence: return "barrier-divergence";
    }
    return {};
}

}  // namespace clarion::channel
