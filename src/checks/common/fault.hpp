#pragma once

// How the checks of the host's calls record what they find.

#include <string>
#include <vector>

#include "channel/journal.hpp"
#include "intercept/handles.hpp"

namespace clarion::checks::common {

/// What is wrong with a call.
struct CallFault {
    std::string kind = "api-error";
    std::string title;  ///< Empty for "failed call".
    std::string cause;  ///< Empty where nothing was found.
    std::vector<channel::HostPlace> places;
    std::string variant;  ///< Tells it from a fault whose cause differs only in its numbers.
    bool is_note = false;
    channel::SourceLine line;
    std::string log;

    explicit operator bool() const { return !cause.empty(); }
};

/// A fault as the journal got it.
struct Recorded {
    channel::Finding finding;
    std::vector<channel::HostPlace> places;
    std::string variant;
};

/// Makes a note of it, with `excuse` at the end of its message.
void withdraw(Recorded recorded, std::string_view excuse);

/// Fails the call without the driver, and records why.
void refuse(intercept::Call& call, cl_int status, const CallFault& fault);

/// Records the fault behind the call's status.
Recorded report_failure(intercept::Call& call, const CallFault& fault);

/// Records a fault whatever the driver makes of the call. A failure is then taken to be explained.
Recorded report(intercept::Call& call, const CallFault& fault);

/// Records a fault that would not explain a failure.
Recorded report_aside(intercept::Call& call, const CallFault& fault);

/// Where it was created and, if the program has let go of it, where that was.
std::vector<channel::HostPlace> places_of(const intercept::Object& object);

/// `subject` names the argument: "'buffer'", "argument 0 'in'".
CallFault handle_fault(const intercept::BadHandle& bad, const std::string& subject);

/// What the specification gives for a bad handle of that type.
cl_int invalid_status(intercept::ObjectType type);

}  // namespace clarion::checks::common
