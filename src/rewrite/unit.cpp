#include "rewrite/unit.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace clarion::channel {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, number, text, source, offset, joined_number)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parameter, name, type, role, size, float_size)
}  // namespace clarion::channel

namespace clarion::rewrite {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DriverMacro, defined, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Instrumentation, plugins, needs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RewriteRequest, source, directives, include_folders, headers, compile_only,
                                   address_bits, macros, instrumentation, string_starts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, line, writes, builtin, type, constant, branch, details)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemoryObject, name, space, element_type, element_size, is_const, granule,
                                   size, kernel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HiddenParameter, type, name, pointer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelFacts, signature, arguments, hidden, noted, works_in_groups,
                                   opaque_access)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Aliasing, global_granule, local_granule, drops_const, writes_opaquely)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unit, failure, assumed_undefined, read_files, definitions, source, sites,
                                   objects, kernels, noted, aliasing, opaque_access, has_variables, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recipe, units, separately_compiled, link_options)

Aliasing Recipe::aliasing() const {
    Aliasing most;
    for (const Unit& unit : units) {
        most.global_granule = std::min(most.global_granule, unit.aliasing.global_granule);
        most.local_granule = std::min(most.local_granule, unit.aliasing.local_granule);
        most.drops_const |= unit.aliasing.drops_const;
        most.writes_opaquely |= unit.aliasing.writes_opaquely;
    }
    return most;
}

// MessagePack, because source need not be UTF-8.
template <class Value>
std::string encode(const Value& value) {
    std::string bytes;
    nlohmann::json::to_msgpack(value, bytes);
    return bytes;
}

template <class Value>
bool decode(std::string_view bytes, Value& value) {
    try {
        value = nlohmann::json::from_msgpack(bytes).get<Value>();
        return true;
    } catch (const nlohmann::json::exception&) {
        return false;
    }
}

template std::string encode(const RewriteRequest&);
template std::string encode(const Unit&);
template std::string encode(const Recipe&);
template std::string encode(const DriverMacros&);
template bool decode(std::string_view, RewriteRequest&);
template bool decode(std::string_view, Unit&);
template bool decode(std::string_view, Recipe&);
template bool decode(std::string_view, DriverMacros&);

}  // namespace clarion::rewrite
