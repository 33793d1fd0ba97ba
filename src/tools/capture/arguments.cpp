#include "tools/capture/arguments.hpp"

#include <clarion/error.hpp>

#include "intercept/call.hpp"
#include "intercept/mirror/parameters.hpp"
#include "intercept/mirror/registry.hpp"
#include "intercept/query.hpp"

namespace clarion::tools::capture {

using namespace intercept;

namespace {

using Given = decltype(captured::Argument::given);

captured::Access access_of(const Memory& memory) {
    if ((memory.flags & CL_MEM_READ_ONLY) != 0) return captured::Access::read_only;
    return (memory.flags & CL_MEM_WRITE_ONLY) != 0 ? captured::Access::write_only
                                                   : captured::Access::read_write;
}

captured::Image image_of(const Memory& memory) {
    const auto query = driver.clGetImageInfo;
    auto* handle = static_cast<cl_mem>(memory.handle);
    if (ask<cl_uint>(query, handle, CL_IMAGE_NUM_MIP_LEVELS) > 1) throw Error("has mipmaps");
    if (ask<cl_uint>(query, handle, CL_IMAGE_NUM_SAMPLES) > 0) throw Error("is a multi-sample image");
    const auto format = ask<cl_image_format>(query, handle, CL_IMAGE_FORMAT);
    captured::Image image{.type = memory.shape,
                          .order = format.image_channel_order,
                          .channel_type = format.image_channel_data_type,
                          .region = {memory.pixels.begin(), memory.pixels.end()},
                          .access = access_of(memory),
                          .offset = memory.offset};
    if (memory.root && memory.root->is_buffer() && memory.shape == CL_MEM_OBJECT_IMAGE2D)
        image.row_pitch = ask<std::size_t>(query, handle, CL_IMAGE_ROW_PITCH);
    return image;
}

captured::Sampler sampler_of(cl_sampler handle) {
    const auto query = driver.clGetSamplerInfo;
    return {ask<cl_bool>(query, handle, CL_SAMPLER_NORMALIZED_COORDS) != CL_FALSE,
            ask<cl_addressing_mode>(query, handle, CL_SAMPLER_ADDRESSING_MODE),
            ask<cl_filter_mode>(query, handle, CL_SAMPLER_FILTER_MODE)};
}

Given object_of(const KernelArgument& argument) {
    const Object& object = *argument.object;
    if (!object.alive) throw Error("has been released");
    if (object.type == ObjectType::sampler) return sampler_of(static_cast<cl_sampler>(object.handle));
    if (object.type == ObjectType::svm) {
        const std::size_t offset = to_word(argument.svm_pointer) - to_word(object.handle);
        return captured::Pointer{.offset = offset,
                                 .size = static_cast<const SvmAllocation&>(object).size - offset};
    }
    const auto& memory = static_cast<const Memory&>(object);
    if (memory.is_image()) return image_of(memory);
    if (!memory.is_buffer()) throw Error("is a pipe");
    return captured::Pointer{.offset = memory.offset, .size = memory.size, .access = access_of(memory)};
}

bool is_queue(const std::string& bytes) {
    void* handle = nullptr;
    if (bytes.size() != sizeof handle) return false;
    std::memcpy(&handle, bytes.data(), sizeof handle);
    const auto object = find_object(handle);
    return object && object->type == ObjectType::queue;
}

/// Throws an Error that follows the argument's name.
Given given_as(const KernelArgument& argument, const channel::Parameter& parameter) {
    if (argument.object) return object_of(argument);
    switch (argument.form) {
        case KernelArgument::Form::local_memory: return captured::LocalMemory{argument.local_size};
        case KernelArgument::Form::svm_pointer:
            if (argument.svm_pointer != nullptr) throw Error("points to memory whose size is not known");
            return captured::Null{};
        case KernelArgument::Form::bytes:
            if (parameter.takes_buffer()) return captured::Null{};
            if (parameter.role == channel::Parameter::Role::other && is_queue(argument.bytes))
                throw Error("is a queue");
            return captured::Value{argument.bytes};
        default: throw Error("was not seen to be set");
    }
}

}  // namespace

captured::Argument describe_argument(const Kernel& kernel, std::size_t position,
                                     const KernelArgument& argument) try {
    const channel::Parameter& parameter = kernel.parameters[position];
    return {parameter.name, parameter.type, given_as(argument, parameter)};
} catch (const Error& error) {
    throw Error(describe_parameter(kernel, position) + ' ' + error.what());
}

}  // namespace clarion::tools::capture
