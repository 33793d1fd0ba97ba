#pragma once

// Stops a bad handle before the driver follows it.

#include "intercept/call.hpp"

namespace clarion::intercept {

/// A handle that a call was given, and what it should be.
struct HandleUse {
    void* handle = nullptr;
    ObjectType type{};
    cl_context context = nullptr;  ///< Null where any will do.
};

enum class Verdict { usable, never_created, released, wrong_type, foreign };

struct Screening {
    Verdict verdict = Verdict::usable;
    std::shared_ptr<Object> object;
};

Screening screen(const HandleUse& use);

/// `subject` names the argument: "'buffer'", "argument 0 'in'".
Fault handle_fault(const HandleUse& use, const Screening& screening, const std::string& subject);

/// What the specification gives for a bad handle of that type.
cl_int invalid_status(ObjectType type);

/// Fills in the call's objects, or refuses it and returns false. A null parameter is left to the driver,
/// since some functions take one.
bool screen_handles(Call& call);

}  // namespace clarion::intercept
