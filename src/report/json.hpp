#pragma once

// What the JSON reports share.

#include <nlohmann/json.hpp>

#include "report/report.hpp"

namespace clarion::report {

using Json = nlohmann::ordered_json;

template <class Value>
Json or_null(const Value& value) {
    return value == Value{} ? Json() : Json(value);
}

/// Its role, the user's own frame and the whole stack.
Json place_json(const Place& place);

inline std::string text_of(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace clarion::report
