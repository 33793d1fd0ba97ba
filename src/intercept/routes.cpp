// The only code that knows the types of an OpenCL function. It turns them into Words and back.

#include <utility>

#include "intercept/handlers/handlers.hpp"

namespace clarion::intercept {

namespace {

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

/// It is never destroyed, since calls come during exit too.
const Function* keep(const Function& function, std::span<const Slot> slots, std::span<const Param> names) {
    auto* kept = new Function(function);
    kept->positions.fill(Function::absent);
    for (std::size_t position = 0; position < names.size(); ++position) {
        kept->positions[static_cast<std::size_t>(names[position])] = static_cast<std::uint8_t>(position);
        kept->parameters.push_back({slots[position].form, slots[position].object_type, names[position]});
    }
    return kept;
}

template <auto entry>
class Route;

template <class Result, class... Parameters, Result (CL_API_CALL* cl_icd_dispatch::*entry)(Parameters...)>
class Route<entry> {
public:
    template <class... Names>
    static void install(cl_icd_dispatch& table, Function function, Names... names) {
        static_assert(sizeof...(Names) == sizeof...(Parameters), "one name for each parameter");
        if (driver.*entry == nullptr) return;
        function.result = slot_of<Result>;
        function.call_driver = &call_driver;
        function_ = keep(function, std::array<Slot, sizeof...(Names)>{slot_of<Parameters>...},
                         std::array<Param, sizeof...(Names)>{names...});
        table.*entry = &enter;
    }

private:
    static Result CL_API_CALL enter(Parameters... parameters) {
        return from_word<Result>(dispatch(*function_, {to_word(parameters)...}));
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

}  // namespace

void install_routes(cl_icd_dispatch& table) {
    using enum Param;
#define COMMAND(name, type, handler, ...)                                                         \
    Route<&cl_icd_dispatch::name>::install(table, {Api::name, #name, CommandType::type, handler}, \
                                           __VA_ARGS__);
#define FUNCTION(name, handler, ...) \
    Route<&cl_icd_dispatch::name>::install(table, {Api::name, #name, {}, handler} __VA_OPT__(, ) __VA_ARGS__);
#include "intercept/functions.def"
}

}  // namespace clarion::intercept
