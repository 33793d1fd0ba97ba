#pragma once

// Khronos' wrappers own the handles. Their exceptions stay off: status.hpp makes better ones.
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include <clarion/opencl.hpp>

#include <CL/opencl.hpp>
