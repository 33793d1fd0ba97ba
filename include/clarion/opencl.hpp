#pragma once

// Clarion's headers use the C handles only, so a program may configure <CL/opencl.hpp> as it likes.
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>
