// The only code that knows the types of an OpenCL function. It turns them into Words and back.

#include "intercept/routes.hpp"

#include <algorithm>
#include <utility>

#include "intercept/command_buffers/revision.hpp"
#include "intercept/handlers/handlers.hpp"

namespace clarion::intercept {

namespace {

// Headers differ in whether and how they declare cl_khr_command_buffer. These are the same in every revision.
// NOLINTBEGIN(readability-identifier-naming)
using CommandBufferHandle = struct OpaqueCommandBuffer*;
using clCreateCommandBufferKHR_fn = CommandBufferHandle (*)(cl_uint, const cl_command_queue*, const cl_ulong*,
                                                            cl_int*);
using clRetainCommandBufferKHR_fn = cl_int (*)(CommandBufferHandle);
using clReleaseCommandBufferKHR_fn = cl_int (*)(CommandBufferHandle);
using clFinalizeCommandBufferKHR_fn = cl_int (*)(CommandBufferHandle);
using clGetCommandBufferInfoKHR_fn = cl_int (*)(CommandBufferHandle, cl_uint, size_t, void*, size_t*);
using clEnqueueCommandBufferKHR_fn = cl_int (*)(cl_uint, cl_command_queue*, CommandBufferHandle, cl_uint,
                                                const cl_event*, cl_event*);
// NOLINTEND(readability-identifier-naming)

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
template <> inline constexpr Slot slot_of<CommandBufferHandle>{Slot::Form::handle, ObjectType::command_buffer};
template <> inline constexpr Slot slot_of<const cl_command_queue*>{Slot::Form::handle_list, ObjectType::queue};
template <> inline constexpr Slot slot_of<const cl_device_id*>{Slot::Form::handle_list, ObjectType::device};
template <> inline constexpr Slot slot_of<const cl_mem*>{Slot::Form::handle_list, ObjectType::memory};
template <> inline constexpr Slot slot_of<const cl_program*>{Slot::Form::handle_list, ObjectType::program};
template <> inline constexpr Slot slot_of<const cl_event*>{Slot::Form::handle_list, ObjectType::event};
// clang-format on

template <class T>
Slot named(Param name) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers.
    return {slot_of<T>.form, slot_of<T>.object_type, name, sizeof(T) == sizeof(cl_uint)};
}

/// The pointer only gives the types.
template <class Result, class... Parameters, class... Names>
Function typed_as(Result(CL_API_CALL* /*pointer*/)(Parameters...), Function function, Names... names) {
    static_assert(sizeof...(Names) == sizeof...(Parameters), "one name for each parameter");
    function.result = slot_of<Result>;
    function.set_parameters({named<Parameters>(names)...});
    return function;
}

/// By Api. They are never destroyed, since calls come during exit too.
std::array<const Function*, 256> core_functions{};

template <auto entry>
class Route;

template <class Result, class... Parameters, Result (CL_API_CALL* cl_icd_dispatch::*entry)(Parameters...)>
class Route<entry> {
public:
    template <class... Names>
    static void install(cl_icd_dispatch& table, Function function, Names... names) {
        function.call_driver = &call_driver;
        function_ = new Function(typed_as(&enter, function, names...));
        core_functions[static_cast<std::size_t>(function.api)] = function_;
        if (driver.*entry != nullptr) table.*entry = &enter;
    }

private:
    static Result CL_API_CALL enter(Parameters... parameters) {
        return from_word<Result>(dispatch(*function_, {to_word(parameters)...}));
    }

    template <std::size_t... index>
    static Result unpack([[maybe_unused]] const Word* words, std::index_sequence<index...>) {
        return (driver.*entry)(from_word<Parameters>(words[index])...);
    }

    static Word call_driver(const Function& /*function*/, const Word* words) {
        if constexpr (std::is_void_v<Result>) {
            unpack(words, std::index_sequence_for<Parameters...>{});
            return 0;
        } else {
            return to_word(unpack(words, std::index_sequence_for<Parameters...>{}));
        }
    }

    static inline const Function* function_ = nullptr;
};

Function alias_of(Api core, std::string_view name, void (*handler)(Call&)) {
    Function function = core_function(core);
    function.name = name;
    function.handle = handler;
    return function;
}

/// It takes what the core function has between its queue and its wait list, and never blocks.
Function recording_of(Api core, Api api, std::string_view name, const CommandBufferRevision& revision) {
    using enum Param;
    const Function& command = core_function(core);
    std::vector slots{named<CommandBufferHandle>(command_buffer), named<cl_command_queue>(command_queue)};
    if (command.command == CommandType::launch || revision.all_commands_take_properties())
        slots.push_back(named<const cl_ulong*>(properties));
    std::copy_if(command.parameters.begin() + 1, command.parameters.end() - 3, std::back_inserter(slots),
                 [](const Slot& slot) { return slot.parameter != blocking_copy; });
    slots.insert(slots.end(),
                 {named<cl_uint>(num_sync_points_in_wait_list), named<const cl_uint*>(sync_point_wait_list),
                  named<cl_uint*>(sync_point), named<void**>(mutable_handle)});
    Function function{.api = api,
                      .name = name,
                      .handle = record_command,
                      .result = slot_of<cl_int>,
                      .recorded = std::make_shared<Function>(alias_of(core, name, command.handle))};
    function.set_parameters(std::move(slots));
    return function;
}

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

const Function& core_function(Api api) {
    return *core_functions[static_cast<std::size_t>(api)];
}

std::optional<Function> describe_extension_function(std::string_view name, cl_platform_id owner) {
    const bool is_provisional = name.find("Command") != std::string_view::npos;
    const auto revision = is_provisional ? CommandBufferRevision::of(owner) : CommandBufferRevision{};
    if (is_provisional && !revision.is_known()) return std::nullopt;
    using enum Param;
#define EXTENSION(function, type, handler, ...) \
    if (name == #function)                      \
        return typed_as(function##_fn{}, {Api::function, #function, type, handler}, __VA_ARGS__);
#define ALIAS(function, core, handler) \
    if (name == #function) return alias_of(Api::core, #function, handler);
#define RECORDING(function, core) \
    if (name == #function) return recording_of(Api::core, Api::function, #function, revision);
#include "intercept/extensions.def"
    return std::nullopt;
}

}  // namespace clarion::intercept
