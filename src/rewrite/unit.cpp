#include "rewrite/unit.hpp"

#include <nlohmann/json.hpp>

namespace clarion::channel {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SourceLine, file, number, text)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parameter, name, type, role, size, float_size)
}  // namespace clarion::channel

namespace clarion::check {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DriverMacro, defined, value)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShadowChecks, races, uninit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RewriteRequest, source, directives, include_folders, headers, compile_only,
                                   address_bits, macros, checks)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, line, writes, builtin, type, branch)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MemoryObject, name, space, element_type, element_size, is_const, granule,
                                   size, kernel)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DimensionUse, dimension, builtin, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelFacts, signature, arguments, dimension_uses, works_in_groups,
                                   unguarded)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Liberties, global_granule, local_granule, drops_const, writes_unseen)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unit, failure, assumed_undefined, read_files, source, sites, objects,
                                   kernels, liberties, unguarded, has_variables, options)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recipe, units, separately_compiled, link_options, checks)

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

}  // namespace clarion::check
