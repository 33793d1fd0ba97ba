#pragma once

#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>

namespace clarion::base {

/// As std::from_chars, which libc++ has only for integers.
template <class T, class... Base>
std::from_chars_result from_chars(const char* first, const char* last, T& value, Base... base) {
    return std::from_chars(first, last, value, base...);
}

#ifndef __cpp_lib_to_chars
inline std::from_chars_result from_chars(const char* first, const char* last, double& value) {
    // strtod() would also take blanks, a plus sign and hexadecimal.
    std::string text(first, last);
    text = text.starts_with('+') ? "" : text.substr(0, text.find_first_of("xX \t\n\v\f\r"));
    char* stop = nullptr;
    errno = 0;
    const double number = std::strtod(text.c_str(), &stop);
    const char* const end = first + (stop - text.c_str());
    if (end == first) return {first, std::errc::invalid_argument};
    if (errno == ERANGE && (number == 0 || std::isinf(number))) return {end, std::errc::result_out_of_range};
    value = number;
    return {end, std::errc{}};
}
#endif

}  // namespace clarion::base
