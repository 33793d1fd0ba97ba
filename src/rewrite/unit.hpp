#pragma once

// What passes between the layer and the rewriter, which is a process of its own.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "channel/finding.hpp"
#include "channel/signature.hpp"
#include "rewrite/shadow_checks.hpp"

namespace clarion::check {

/// What a driver says of the names it was asked about.
struct DriverMacro {
    bool defined = false;
    std::string value;  ///< Fully expanded.
};
using DriverMacros = std::map<std::string, DriverMacro>;

/// Defined among a driver's macros, as if it were one, where unqualified pointers are generic.
constexpr const char* generic_pointers_name = "__clarion_generic_pointers";

struct RewriteRequest {
    std::string source;
    std::string directives;  ///< The -D and -U options, as lines of source.
    std::vector<std::string> include_folders;
    std::vector<std::pair<std::string, std::string>> headers;  ///< Name and text.
    bool compile_only = false;
    unsigned address_bits = 64;
    DriverMacros macros;
    ShadowChecks checks;
};

/// A place in the source that reads or writes memory, or a barrier.
struct Site {
    SourceLine line;
    bool writes = false;
    std::string builtin;  ///< "vload4"; empty for an operator.
    std::string type;     ///< What has to be aligned.
    SourceLine branch;    ///< For a barrier: where work-items may part on their way to it.
};

/// Something that a pointer can come from: a kernel's argument, or a variable.
struct MemoryObject {
    std::string name;
    std::string space;  ///< "local"
    std::string element_type;
    std::uint64_t element_size = 1;
    bool is_const = false;
    std::uint64_t granule = 1;  ///< No access to an element splits a piece of this many bytes.
    std::uint64_t size = 0;     ///< Of a variable.
    std::string kernel;         ///< That declares a variable in local memory.
};

/// A call such as get_global_id(1).
struct DimensionUse {
    unsigned dimension = 0;
    std::string builtin;
    SourceLine line;
};

struct KernelFacts {
    Signature signature;
    std::vector<MemoryObject> arguments;  ///< One for each parameter; blank but for pointers.
    std::vector<DimensionUse> dimension_uses;
    bool works_in_groups = false;  ///< It has local memory, or may meet a barrier.
    std::string unguarded;         ///< As Unit has it, of the kernel and what it calls.
};

/// How far a unit's accesses may stray from what its kernels' parameters declare.
struct Liberties {
    std::uint64_t global_granule = 8;  ///< The least of any type that a pointer is cast to.
    std::uint64_t local_granule = 8;
    bool drops_const = false;
    bool writes_unseen = false;  ///< In assembly, or in a built-in function that the rewriter does not know.
};

/// One rewritten translation unit. Its source needs twin/checks.cl and its neighbours before it.
struct Unit {
    std::string failure;  ///< Completes "not checked, because ..."; empty if it was rewritten.
    std::vector<std::string> assumed_undefined;  ///< If the driver defines one of these, ask again.
    bool read_files = false;

    std::string source;
    std::vector<Site> sites;
    std::vector<MemoryObject> objects;
    std::map<std::string, KernelFacts> kernels;
    Liberties liberties;
    std::string unguarded;       ///< The first access without a guard: "assembly at line 4". Empty if none.
    bool has_variables = false;  ///< In global memory, where they last from launch to launch.

    std::string options;  ///< To compile it with. The layer's to fill in.
};

/// All that it takes to build a program's twin for one device.
struct Recipe {
    std::vector<Unit> units;
    bool separately_compiled = false;
    std::string link_options;
    ShadowChecks checks;
};

/// For RewriteRequest, Unit, Recipe and DriverMacros. The bytes mean something to this build only.
template <class Value>
std::string encode(const Value& value);

/// False if the bytes are not a whole value.
template <class Value>
bool decode(std::string_view bytes, Value& value);

}  // namespace clarion::check
