#pragma once

// Phrases that messages share.

#include "base/text.hpp"
#include "intercept/call.hpp"

namespace clarion::checks::common {

using base::count_of;

/// "an image".
std::string with_article(std::string_view noun);

/// "a, b, c".
std::string join(const std::vector<std::string>& phrases);

/// "(64, 8)".
std::string describe_sizes(std::span<const std::size_t> sizes);

/// "CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR".
std::string describe_memory_flags(cl_mem_flags flags);

/// "{CL_RGBA, CL_UNORM_INT8}". What OpenCL does not define is given as a number.
std::string format_name(const cl_image_format& format);

/// "a buffer of 256 bytes", "an image of (64, 64, 1) pixels", "kernel 'add'".
std::string describe_object(const intercept::Object& object);

/// "device 'NAME'".
std::string describe_device(cl_device_id device);

/// Every input by name: "context = a context, flags = 0x21, size = 0, host_ptr = null".
std::string describe_arguments(const intercept::Call& call);

}  // namespace clarion::checks::common
