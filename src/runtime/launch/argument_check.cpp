#include <fmt/core.h>

#include <clarion/argument.hpp>

#include <bit>

#include "base/text.hpp"
#include "runtime/launch/kernel_state.hpp"
#include "runtime/memory/memory_state.hpp"

namespace clarion::detail {

namespace {

using Kind = Argument::Kind;

bool same_scalar(Scalar wanted, Scalar given) {
    if (given == Scalar::byte) return wanted == Scalar::int8 || wanted == Scalar::uint8;
    if (wanted == Scalar::float16 && given == Scalar::uint16) return true;  // cl_half is an unsigned short.
    return wanted == given;
}

/// Whether two plain integers differ in nothing but sign, as `5` does from a uint.
bool differ_in_sign(DType wanted, DType given) {
    return wanted.is_integer() && given.is_integer() && wanted.size == given.size && wanted.lanes() == 1 &&
           given.lanes() == 1 && wanted.is_signed_integer() != given.is_signed_integer();
}

/// A struct is known by its size alone, and may stand for a vector or an array but not for one number.
bool same_layout(DType wanted, DType given) {
    if (wanted.size != given.size) return false;
    const bool has_struct = wanted.scalar == Scalar::record || given.scalar == Scalar::record;
    return has_struct ? wanted.lanes() != 1 && given.lanes() != 1 : same_scalar(wanted.scalar, given.scalar);
}

bool top_bit_set(const Argument& argument) {
    const std::size_t top = std::endian::native == std::endian::little ? argument.dtype().size - 1 : 0;
    return argument.value()[top] >= std::byte{0x80};
}

bool value_fits(DType wanted, const Argument& argument) {
    return wanted == argument.dtype() || wanted.scalar == Scalar::unknown ||
           same_layout(wanted, argument.dtype()) ||
           (differ_in_sign(wanted, argument.dtype()) && !top_bit_set(argument));
}

/// Scalars may be read as vectors of themselves and the reverse, but not as vectors of three, which are
/// padded.
bool elements_fit(const Parameter& parameter, DType given) {
    const DType wanted = parameter.type;
    if (wanted.scalar == Scalar::unknown || same_layout(wanted, given)) return true;
    if (!same_scalar(wanted.scalar, given.scalar)) return false;
    const bool padded = wanted.lanes() == 4 && parameter.type_name.ends_with("3*");
    return wanted.lanes() == 1 || (given.lanes() == 1 && !padded);
}

bool is_sampler(const Argument& argument) {
    return argument.kind() == Kind::sampler || argument.kind() == Kind::raw_sampler;
}

bool fits(const Parameter& parameter, const Argument& argument) {
    switch (parameter.space) {
        case Space::value:
            if (is_sampler(argument)) return parameter.type.scalar == Scalar::unknown;
            return argument.kind() == Kind::value && value_fits(parameter.type, argument);
        case Space::global:
        case Space::constant:
            return argument.kind() == Kind::null || argument.kind() == Kind::raw_memory ||
                   (argument.kind() == Kind::buffer &&
                    (parameter.type == argument.dtype() || elements_fit(parameter, argument.dtype())));
        case Space::local: return argument.kind() == Kind::local && elements_fit(parameter, argument.dtype());
        case Space::image: return argument.kind() == Kind::raw_memory || argument.kind() == Kind::texture;
        case Space::sampler: return is_sampler(argument);
        case Space::unknown: break;
    }
    return true;
}

std::string bytes(std::size_t count) {
    return base::count_of(count, "byte");
}

std::string elements(DType type) {
    return type.scalar == Scalar::record ? "structs of " + bytes(type.size) : type.host_name();
}

std::string describe(const Parameter& parameter) {
    std::string resolved = parameter.type.kernel_name();
    if (DType::from_kernel_name(parameter.type_name.substr(0, parameter.type_name.find('*'))))
        resolved.clear();
    std::string text = parameter.declared_type();
    if (parameter.type.scalar == Scalar::unknown) return text;
    if (parameter.space == Space::value) {
        return fmt::format("{} ({}{})", text, resolved.empty() ? "" : resolved + ", ",
                           bytes(parameter.type.size));
    }
    if (parameter.type.scalar == Scalar::record) resolved = elements(parameter.type);
    return resolved.empty() ? text : fmt::format("{} ({})", text, resolved);
}

std::string describe(const Argument& argument) {
    switch (argument.kind()) {
        case Kind::value:
            return fmt::format("{} ({})", argument.dtype().host_name(), bytes(argument.dtype().size));
        case Kind::buffer: return "a buffer of " + elements(argument.dtype());
        case Kind::local: return "local memory of " + elements(argument.dtype());
        case Kind::null: return "nullptr";
        case Kind::raw_memory: return "a cl_mem";
        case Kind::texture: return "a Texture";
        case Kind::sampler: return "a Sampler";
        case Kind::raw_sampler: break;
    }
    return "a cl_sampler";
}

std::string cure(const Parameter& parameter, const Argument& argument) {
    const bool is_number = parameter.type.lanes() != 0;
    const std::string type = is_number ? parameter.type.host_name() : "YourStruct";
    switch (parameter.space) {
        case Space::value:
            if (!is_number) return "pass a struct with the kernel's layout";
            if (argument.kind() == Kind::value && differ_in_sign(parameter.type, argument.dtype())) {
                return fmt::format("its value is outside the range of {}", type);
            }
            return fmt::format("pass {} {}", type.starts_with('i') || type.starts_with('u') ? "an" : "a",
                               type);
        case Space::local: return fmt::format("pass clarion::Local<{}>{{count}}", type);
        case Space::image: return "pass a Texture, or an image's cl_mem";
        case Space::sampler: return "pass a Sampler, or a cl_sampler";
        default:
            return fmt::format(
                "pass a Buffer<{0}>{1}", type,
                argument.kind() == Kind::buffer ? ", or use as<>() if its bytes are meant" : "");
    }
}

std::string expectation(const Signature& signature, std::size_t index) {
    const Parameter& parameter = signature.parameters[index];
    return fmt::format("{}(): argument {} '{}' is {}, but ", signature.name, index, parameter.name,
                       describe(parameter));
}

[[noreturn]] void refuse(const Signature& signature, std::size_t index, const std::string& complaint,
                         cl_int status = CL_INVALID_ARG_VALUE) {
    throw ArgumentError(expectation(signature, index) + complaint, status);
}

void check_buffer(const Signature& signature, std::size_t index, const Queue& queue, const Memory& memory) {
    const Parameter& parameter = signature.parameters[index];
    if (memory.state() == nullptr) {
        refuse(signature, index,
               "got a Buffer that was never allocated; make it with allocate() or upload()");
    }
    const Allocation& whole = *memory.state()->whole;
    if (const Queue& owner = *whole.queue; &owner != &queue && !owner.shares_memory_with(queue)) {
        refuse(signature, index,
               fmt::format("got a buffer of another Context, on {}; upload it to the kernel's, on {}",
                           owner.device().label(), queue.device().label()),
               CL_INVALID_CONTEXT);
    }
    if (!whole.is_writable && parameter.space == Space::global && !parameter.is_const) {
        refuse(signature, index, "got a buffer that borrows const memory; declare the parameter const");
    }
    if (memory.size() != 0 && memory.size() < parameter.type.size) {
        refuse(signature, index,
               fmt::format("got a buffer of {}, less than one element", bytes(memory.size())));
    }
    // A CPU crashes on a vector that is not aligned to its size.
    if (whole.host != nullptr && parameter.type.lanes() != 0 &&
        memory.host_address() % parameter.type.size != 0) {
        refuse(
            signature, index,
            fmt::format(
                "got borrowed memory that is not aligned to {}; align it, upload it, or use vload on scalars",
                bytes(parameter.type.size)));
    }
    if (parameter.space == Space::constant && memory.size() > queue.device().constant_memory) {
        refuse(signature, index,
               fmt::format("got {} where {} allows {}; declare the parameter global const",
                           bytes(memory.size()), queue.device().label(), queue.device().constant_memory));
    }
}

}  // namespace

void KernelState::refuse_argument(std::size_t index, const std::string& complaint, cl_int status) const {
    refuse(signature, index, complaint, status);
}

bool KernelState::check_arguments(std::span<const Argument> arguments) const {
    if (arguments.size() != signature.parameters.size()) {
        throw ArgumentError(fmt::format("{} takes {} argument(s), but got {}", declaration(),
                                        signature.parameters.size(), arguments.size()),
                            CL_INVALID_KERNEL_ARGS);
    }
    const Device& device = queue->device();
    std::uint64_t local_memory = own_local_memory;
    bool are_aligned = true;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const Parameter& parameter = signature.parameters[index];
        const Argument& argument = arguments[index];
        if (!fits(parameter, argument)) {
            throw WrongArgument(index, expectation(signature, index),
                                fmt::format("got {}; {}", describe(argument), cure(parameter, argument)));
        }
        if (argument.kind() == Kind::buffer) {
            check_buffer(signature, index, *queue, memory_of(argument));
            are_aligned &= memory_of(argument).state()->is_aligned;
        }
        if (argument.kind() == Kind::texture) check_texture(index, arguments);
        if (argument.kind() == Kind::sampler) check_sampler(index, argument.sampler().value_or(Sampler{}));
        if (argument.kind() != Kind::local) continue;
        const std::uint64_t left = device.local_memory - std::min(local_memory, device.local_memory);
        const std::size_t least = std::max<std::size_t>(1, parameter.type.size / argument.dtype().size);
        if (argument.local_count() < least || argument.local_count() > left / argument.dtype().size) {
            refuse(
                signature, index,
                fmt::format("got {} elements where {} to {} fit: {} has {} of local memory, and the kernel "
                            "already uses {}",
                            argument.local_count(), least, left / argument.dtype().size, device.label(),
                            bytes(device.local_memory), local_memory),
                CL_INVALID_ARG_SIZE);
        }
        local_memory += argument.local_count() * argument.dtype().size;
    }
    if (local_memory > device.local_memory) {
        throw ArgumentError(
            fmt::format("{}() declares {} of local memory, but {} has {}; shrink its local arrays",
                        signature.name, bytes(local_memory), device.label(), device.local_memory),
            CL_OUT_OF_RESOURCES);
    }
    return are_aligned;
}

}  // namespace clarion::detail
