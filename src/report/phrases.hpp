#pragma once

// The words that the text and the SARIF report share.

#include <span>

#include "report/report.hpp"

namespace clarion::report {

/// "20,148".
std::string grouped(std::uint64_t number);
std::string counted(std::uint64_t number, std::string_view one, std::string_view many);

/// "out-of-bounds read in kernel 'average', line 23".
std::string heading_of(const channel::Finding& finding);
std::string message_with_count(const channel::Finding& finding);

/// "common.h:12 from filter.cpp:88".
std::string frames_text(std::span<const Frame> frames);

/// "launched at filter.cpp:88; buffer created at filter.cpp:61".
std::string places_text(std::span<const Place> places);

/// "2 launches of 'fft' not checked, because ...".
std::string unchecked_text(const UncheckedLaunches& launches);

/// The same for `clarion capture`.
std::string uncaptured_text(const UncheckedLaunches& launches);

}  // namespace clarion::report
