#pragma once

#include <clarion/blur.hpp>
#include <clarion/buffer.hpp>
#include <clarion/context.hpp>
#include <clarion/device.hpp>
#include <clarion/error.hpp>
#include <clarion/event.hpp>
#include <clarion/idw.hpp>
#include <clarion/idw_stages.hpp>
#include <clarion/image.hpp>
#include <clarion/kernel.hpp>
#include <clarion/map.hpp>
#include <clarion/profiler.hpp>
#include <clarion/program.hpp>
#include <clarion/range.hpp>
#include <clarion/type_name.hpp>
#include <clarion/validate.hpp>
