#pragma once

// The only code that knows the types of an OpenCL function. It turns them into Words and back.

#include <utility>

#include "intercept/call.hpp"

namespace clarion::intercept {

template <class T>
inline constexpr Slot slot_of{std::is_void_v<T>      ? Slot::Form::nothing
                              : std::is_pointer_v<T> ? Slot::Form::pointer
                              : std::is_signed_v<T>  ? Slot::Form::signed_number
                                                     : Slot::Form::number};

// clang-format off
template <> inline constexpr Slot slot_of<const char*>{Slot::Form::text};
template <> inline constexpr Slot slot_of<cl_int*>{Slot::Form::status_out};
template <> inline constexpr Slot slot_of<cl_event*>{Slot::Form::event_out};
template <> inline constexpr Slot slot_of<cl_platform_id>{Slot::Form::handle, ObjectType::platform};
template <> inline constexpr Slot slot_of<cl_device_id>{Slot::Form::handle, ObjectType::device};
template <> inline constexpr Slot slot_of<cl_context>{Slot::Form::handle, ObjectType::context};
template <> inline constexpr Slot slot_of<cl_command_queue>{Slot::Form::handle, ObjectType::queue};
template <> inline constexpr Slot slot_of<cl_mem>{Slot::Form::handle, ObjectType::memory};
template <> inline constexpr Slot slot_of<cl_sampler>{Slot::Form::handle, ObjectType::sampler};
template <> inline constexpr Slot slot_of<cl_program>{Slot::Form::handle, ObjectType::program};
template <> inline constexpr Slot slot_of<cl_kernel>{Slot::Form::handle, ObjectType::kernel};
template <> inline constexpr Slot slot_of<cl_event>{Slot::Form::handle, ObjectType::event};
template <> inline constexpr Slot slot_of<const cl_device_id*>{Slot::Form::handle_list, ObjectType::device};
template <> inline constexpr Slot slot_of<const cl_mem*>{Slot::Form::handle_list, ObjectType::memory};
template <> inline constexpr Slot slot_of<const cl_program*>{Slot::Form::handle_list, ObjectType::program};
template <> inline constexpr Slot slot_of<const cl_event*>{Slot::Form::handle_list, ObjectType::event};
// clang-format on

/// The names of a function's parameters, with a space between. A wrong number of them does not compile.
template <std::size_t count>
struct ParameterNames {
    consteval ParameterNames(const char* names) : text(names) {
        std::size_t found = text.empty() ? 0 : 1;
        for (const char letter : text) found += letter == ' ' ? 1 : 0;
        if (found != count) throw "one name for each parameter";
    }

    std::string_view text;
};

/// Completes the function with its parameters. It is never destroyed, since calls come during exit too.
const Function* keep_function(const Function& function, std::span<const Slot> parameters,
                              std::string_view names);

template <auto entry>
class Route;

template <class Result, class... Parameters, Result (CL_API_CALL* cl_icd_dispatch::*entry)(Parameters...)>
class Route<entry> {
public:
    static void install(cl_icd_dispatch& table, const char* name, ParameterNames<sizeof...(Parameters)> names,
                        decltype(Function::handle) handle = nullptr,
                        decltype(Function::explain) explain = nullptr) {
        static_assert(sizeof...(Parameters) <= Call::max_parameters);
        static constexpr Slot slots[]{slot_of<Parameters>..., Slot{}};
        if (driver.*entry == nullptr) return;
        function_ = keep_function({name, {}, slot_of<Result>, &call_driver, handle, explain},
                                  {slots, sizeof...(Parameters)}, names.text);
        table.*entry = &enter;
    }

private:
    static Result CL_API_CALL enter(Parameters... parameters) {
        const Word words[]{to_word(parameters)..., 0};
        return from_word<Result>(intercept(*function_, {words, sizeof...(Parameters)}));
    }

    template <std::size_t... index>
    static Result unpack([[maybe_unused]] const Word* words, std::index_sequence<index...>) {
        return (driver.*entry)(from_word<Parameters>(words[index])...);
    }

    static Word call_driver(const Word* words) {
        if constexpr (std::is_void_v<Result>) {
            unpack(words, std::index_sequence_for<Parameters...>{});
            return 0;
        } else {
            return to_word(unpack(words, std::index_sequence_for<Parameters...>{}));
        }
    }

    static inline const Function* function_ = nullptr;
};

}  // namespace clarion::intercept
