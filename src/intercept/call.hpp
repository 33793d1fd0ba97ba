#pragma once

// One OpenCL call with its types erased, so that a single piece of code can serve any.

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <type_traits>

#include "intercept/command.hpp"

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
    Param parameter = Param::end;
    bool is_32_bits = false;  ///< The rest of its register then holds anything.
};

struct Function {
    static constexpr std::uint8_t absent = 0xff;

    Api api{};
    std::string_view name;
    std::optional<CommandType> command;
    void (*handle)(Call& call) = nullptr;  ///< Forwards the call, and keeps the mirror up to date.
    Slot result;
    Word (*call_driver)(const Function& function, const Word* arguments) = nullptr;
    Word address = 0;  ///< Of the driver's function, where the program fetched it by name.
    /// The command that it adds to a command buffer: the clEnqueue function, under this one's name.
    std::shared_ptr<const Function> recorded;
    std::vector<Slot> parameters;
    std::array<std::uint8_t, parameter_names.size() + 1> positions{};  ///< For each Param.

    void set_parameters(std::vector<Slot> slots);
};

/// A tool keeps what it needs from one hook to the next in call.state<T>().
class Call : public ToolState {
public:
    static constexpr std::size_t max_parameters = 16;
    using Words = std::array<Word, max_parameters>;

    Call(const Function& called, const Words& given) : function(called), arguments(given), passed_(given) {}

    /// The same function with some other arguments, for a tool's own use.
    [[nodiscard]] Call again_with(std::initializer_list<std::pair<Param, Word>> changes) const;

    [[nodiscard]] bool has(Param parameter) const {
        return function.positions[static_cast<std::size_t>(parameter)] != Function::absent;
    }

    /// Throws for a parameter that the function lacks, as do all that take one.
    [[nodiscard]] std::size_t index_of(Param parameter) const {
        if (!has(parameter)) throw_for_lack_of(parameter);
        return function.positions[static_cast<std::size_t>(parameter)];
    }

    /// As the program gave it.
    template <class T = std::size_t>
    [[nodiscard]] T get(Param parameter) const {
        return from_word<T>(arguments[index_of(parameter)]);
    }

    /// Empty where the pointer is null.
    template <class Handle = void*>
    [[nodiscard]] std::span<const Handle> list(Param parameter) const {
        const auto* first = get<const Handle*>(parameter);
        return {first, first != nullptr ? from_word<std::size_t>(arguments[index_of(parameter) - 1]) : 0};
    }

    /// Null for a null handle.
    template <class T>
    [[nodiscard]] T* object(Param parameter) const {
        return static_cast<T*>(objects[index_of(parameter)].get());
    }

    /// Gives the driver this in place of the program's argument.
    template <class T>
    void substitute(Param parameter, T value) {
        passed_[index_of(parameter)] = to_word(value);
    }

    /// Has a command make an event even if the program wants none. The tool then has to release it.
    void request_event();

    /// Where a command's event goes; null if nobody wants it.
    [[nodiscard]] cl_event* event_out() const {
        return from_word<cl_event*>(passed_[index_of(Param::event)]);
    }

    /// Calls the driver, unless the call has ended, and says whether it succeeded.
    bool forward();

    /// Ends the call without the driver: a refusal, or a success where a tool has done the work its own way.
    void end_with(cl_int outcome);

    /// For a clGet...Info that succeeded, and whose answer has that type.
    template <class T>
    void change_answer(T answer) const {
        if (auto* value = get<void*>(Param::param_value)) std::memcpy(value, &answer, sizeof answer);
    }

    /// Whether the function gives the program a status at all.
    [[nodiscard]] bool has_status() const;

    /// For a command from a command buffer, that of the call that recorded it.
    const channel::CallStack& stack();

    /// Makes it a command from a command buffer.
    void set_origin(const channel::CallStack& recorded, std::shared_ptr<const channel::CallStack> replayed);

    const Function& function;
    const Words arguments;
    /// For each parameter that is a handle, an SVM pointer or holds one: `arg_value`, `image_desc`.
    std::array<std::shared_ptr<Object>, max_parameters> objects;
    std::vector<std::shared_ptr<Object>> listed;  ///< Those of its lists, in order.
    std::optional<Command> command;

    Word result = 0;
    cl_int status = CL_SUCCESS;
    bool has_ended = false;
    bool reached_driver = false;
    bool is_explained = false;  ///< A tool has told the user what is wrong with it.
    bool is_timed = false;      ///< A tool wants `began` and `ended`.
    std::int64_t began = 0;     ///< When it went to the driver, by channel::now().
    std::int64_t ended = 0;
    std::shared_ptr<Object> created;  ///< The record of the handle in `result`, once there is one.
    /// Null, except for a command from a command buffer: where the program enqueued that.
    std::shared_ptr<const channel::CallStack> enqueued;

private:
    [[noreturn]] void throw_for_lack_of(Param parameter) const;

    Words passed_;
    cl_event requested_event_ = nullptr;
    std::optional<channel::CallStack> stack_;
};

/// Runs a call of the program's from start to end, and returns what the program gets.
Word dispatch(Call& call);
Word dispatch(const Function& function, const Call::Words& arguments);

}  // namespace clarion::intercept
