#pragma once

#include <clarion/kernel.hpp>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace clarion {

/// Built kernels, made by a Context. Copies share them.
class Program {
public:
    /// For the library's own use. Call Context::build() or Context::load().
    explicit Program(std::shared_ptr<detail::ProgramState> state) : state_(std::move(state)) {}

    /// Throws an ArgumentError that lists the kernels if none has this name.
    [[nodiscard]] Kernel kernel(std::string_view name) const;

    /// The names of the program's kernels.
    [[nodiscard]] std::vector<std::string> kernel_names() const;

    /// What the compiler said, warnings included, when the program was compiled.
    [[nodiscard]] const std::string& log() const noexcept;

    /// The device's code with the kernels' signatures and no source, for Context::load().
    [[nodiscard]] std::vector<std::byte> binary() const;

    /// Writes binary() for Context::load_file(). The file appears whole or not at all.
    void save(const std::filesystem::path& path) const;

    /// The alignment that makes borrowed memory as good as an allocated buffer for these kernels. One may
    /// cast its `float*` to `float8*`, and a CPU then crashes on memory that is aligned for floats alone.
    [[nodiscard]] std::size_t assumed_alignment() const noexcept;

    /// The OpenCL program, valid while a copy of this Program lives.
    [[nodiscard]] cl_program handle() const noexcept;

private:
    friend class Context;

    std::shared_ptr<detail::ProgramState> state_;
    std::shared_ptr<detail::Queue> queue_;  // Its kernels'. Null for the context's first.
};

/// The largest source file, in bytes.
inline constexpr std::size_t max_source_size = std::size_t{256} << 20U;

/// The text that Context::build_file() compiles: where it can be, an `#include` of the file.
[[nodiscard]] std::string source_for_file(const std::filesystem::path& path);

/// Whether the file starts as those of Program::save() do.
[[nodiscard]] bool is_program_file(const std::filesystem::path& path);

/// The kernels in a file from Program::save(), read without a device.
[[nodiscard]] std::vector<std::string> kernels_in_program_file(const std::filesystem::path& path);

}  // namespace clarion
