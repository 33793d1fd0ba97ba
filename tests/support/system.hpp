#pragma once

// What the tests need of the system: posix.cpp or windows.cpp.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace clarion::test {

/// An empty value removes it.
void set_variable(const char* name, const std::string& value);

/// There the driver is a Unix library behind Wine's OpenCL.dll. docs/windows.md says what follows from that.
bool is_under_wine();

/// Pages that fault until they are opened. Those that are only read take no memory.
class Pages {
public:
    explicit Pages(std::size_t bytes);

    static std::size_t page_size();

    [[nodiscard]] std::uint8_t* data() const { return start_.get(); }

    void open(std::size_t first, std::size_t bytes, bool to_write) const;

private:
    std::shared_ptr<std::uint8_t> start_;
};

}  // namespace clarion::test
