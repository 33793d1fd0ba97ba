#pragma once

// The layouts that host and device share. Each is written once, in the C that both languages read.

#include <cstdint>

namespace clarion::instrumented {

using uint = std::uint32_t;
using ulong = std::uint64_t;

#include "instrumented/device/report_layout.h"
#include "instrumented/device/shadow_layout.h"

using Record = __clarion_record;
using Tally = __clarion_tally;
using ReportHead = __clarion_report_head;
using ShadowView = __clarion_view;
using ShadowHead = __clarion_shadow_head;

}  // namespace clarion::instrumented
