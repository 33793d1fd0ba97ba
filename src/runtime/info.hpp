#pragma once

#include "runtime/failure.hpp"
#include "runtime/khronos.hpp"

namespace clarion::detail {

/// opencl.hpp's getInfo, with a failure turned into an Error.
template <cl_uint Name, class Object>
auto info(const Object& object, std::string_view call, std::string_view what) {
    cl_int status = CL_SUCCESS;
    auto value = object.template getInfo<Name>(&status);
    check(status, call, what);
    return value;
}

}  // namespace clarion::detail
