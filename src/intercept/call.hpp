#pragma once

// One OpenCL call with its types erased, so that a single piece of code can screen, forward and explain any.

#include <span>
#include <string_view>
#include <type_traits>

#include "channel/journal.hpp"
#include "intercept/objects.hpp"

namespace clarion::intercept {

/// Holds any argument or result.
using Word = std::uint64_t;

template <class T>
Word to_word(T value) {
    if constexpr (std::is_pointer_v<T>) {
        return reinterpret_cast<std::uintptr_t>(value);
    } else {
        return static_cast<Word>(value);
    }
}

template <class T>
T from_word(Word word) {
    if constexpr (std::is_pointer_v<T>) {
        return reinterpret_cast<T>(static_cast<std::uintptr_t>(word));  // NOLINT(performance-no-int-to-ptr)
    } else {
        return static_cast<T>(word);
    }
}

/// A parameter or the result of an OpenCL function.
struct Slot {
    /// A list's length is in the parameter before it.
    enum class Form {
        nothing,
        number,
        signed_number,
        pointer,
        text,
        handle,
        handle_list,
        event_out,
        status_out
    };

    Form form = Form::nothing;
    ObjectType object_type{};
    std::string_view name;
};

/// What is wrong with a call.
struct Fault {
    std::string kind = "api-error";
    std::string title;  ///< Empty for "failed call".
    std::string cause;  ///< Empty where nothing was found.
    std::vector<HostPlace> places;
    std::string variant;  ///< Tells it from a fault whose cause differs only in its numbers.
    bool is_note = false;
    SourceLine line;
    std::string log;

    explicit operator bool() const { return !cause.empty(); }
};

class Call;

struct Function {
    std::string_view name;
    std::vector<Slot> parameters;
    Slot result;
    Word (*call_driver)(const Word* arguments) = nullptr;
    void (*handle)(Call& call) = nullptr;  ///< Runs once the handles are screened; it forwards or refuses.
    Fault (*explain)(const Call& call) = nullptr;  ///< Runs if the driver fails the call.
};

/// Parameters go by the names in the specification. Asking for one that the function lacks throws.
class Call {
public:
    static constexpr std::size_t max_parameters = 14;

    Call(const Function& called, std::span<const Word> given);

    [[nodiscard]] bool has(std::string_view name) const;
    [[nodiscard]] std::size_t index_of(std::string_view name) const;

    template <class T = std::size_t>
    [[nodiscard]] T get(std::string_view name) const {
        return from_word<T>(arguments[index_of(name)]);
    }

    /// The handles of the list parameter at that index; none where the pointer is null.
    [[nodiscard]] std::span<void* const> handles(std::size_t index) const;

    template <class Handle>
    [[nodiscard]] std::span<const Handle> list(std::string_view name) const {
        const auto erased = handles(index_of(name));
        return {reinterpret_cast<const Handle*>(erased.data()), erased.size()};
    }

    /// Null for a null handle.
    template <class T>
    [[nodiscard]] T* object(std::string_view name) const {
        return static_cast<T*>(objects[index_of(name)].get());
    }

    /// Calls the driver, and says whether that succeeded.
    bool forward();

    /// Fails the call without the driver, and records why.
    void refuse(cl_int refusal, const Fault& fault);

    /// Records the fault behind the call's status.
    void report_failure(const Fault& fault);

    /// Records a fault whatever the driver makes of the call. A failure is then taken to be explained.
    void report(const Fault& fault);

    /// Records a fault that would not explain a failure.
    void report_aside(const Fault& fault);

    const CallStack& stack();

    const Function& function;
    std::array<Word, max_parameters> arguments{};
    std::array<std::shared_ptr<Object>, max_parameters> objects;  ///< For each parameter that is a handle.
    Word result = 0;
    cl_int status = CL_SUCCESS;
    bool is_done = false;
    bool is_explained = false;
    std::shared_ptr<Object> created;  ///< The record of the handle in `result`, once there is one.

private:
    void record(const Fault& fault, std::string message);

    CallStack stack_;
    bool has_stack_ = false;
};

/// Runs a call of the program's from start to end, and returns what the program gets.
Word intercept(const Function& function, std::span<const Word> arguments);

}  // namespace clarion::intercept
