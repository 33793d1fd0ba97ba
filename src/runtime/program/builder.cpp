#include "runtime/program/builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <random>

#include "base/checksum.hpp"
#include "base/store.hpp"
#include "base/text.hpp"
#include "runtime/khronos.hpp"
#include "runtime/program/drivers_cache.hpp"
#include "runtime/program/includes.hpp"
#include "runtime/program/program_state.hpp"
#include "runtime/program/reflection.hpp"

namespace clarion::detail {

namespace {

constexpr std::string_view program_kind = "program";

/// The source's options, and those that drivers add from the environment.
std::string effective_options(const Source& source) {
    return fmt::format("{} {} {} {}", source.options, base::environment("POCL_EXTRA_BUILD_FLAGS"),
                       base::environment("AMD_OCL_BUILD_OPTIONS"),
                       base::environment("AMD_OCL_BUILD_OPTIONS_APPEND"));
}

std::optional<std::string> includes_of(const Source& source) {
    return included_text(source.text, effective_options(source));
}

std::string key_of(const Source& source, std::string_view includes) {
    return fmt::format("{1}{0}{2}{0}{3}", '\0', effective_options(source), source.text, includes);
}

std::string disk_key_of(const Device& device, const std::string& key) {
    constexpr int signatures_version = 2;  // Raise it when they learn more, so that stored ones do not count.
    return fmt::format("{1}{0}{2}{0}{3}", '\0', signatures_version, build_target(device), key);
}

/// A driver's own cache may look at the text alone, so the text changes when a header does.
Source stamped(Source source, std::uint64_t stamp) {
    source.text += fmt::format("\n\n#define CLARION_INCLUDES_{:016x}", stamp);
    return source;
}

std::uint64_t random_number() {
    std::random_device random;
    return std::uniform_int_distribution<std::uint64_t>()(random);
}

/// PoCL makes a binary by packing the program's folder in its own cache. Should another process be writing a
/// file there, it crashes, or gives a binary that crashes whoever loads it. So the build gets a folder to
/// itself.
std::string option_for_binary(const Device& device) {
    return is_pocl(device) ? fmt::format(" -DCLARION_BUILD_{:016x}", random_number()) : "";
}

/// PoCL's CPU devices count the uses of a kernel's code in one table, and abort if two of them run it at once
/// over a narrow and a wide range. So each after the first gets programs that differ in an option.
std::string device_option(const Device& device) {
    if (device.type != DeviceType::cpu || !is_pocl(device)) return {};
    struct Seen {
        std::mutex mutex;
        std::map<cl_device_id, std::size_t> numbers;
    };
    static auto* const seen = new Seen;  // Never destroyed: see lifetime.hpp.
    const std::scoped_lock lock(seen->mutex);
    const std::size_t number = seen->numbers.emplace(device.handle, seen->numbers.size()).first->second;
    return number == 0 ? "" : fmt::format(" -DCLARION_CPU_DEVICE={}", number);
}

}  // namespace

std::size_t alignment_assumed_in(std::string_view text) {
    for (const std::string_view makes_types : {"##", "aligned", "vector_size", "vector_type", "typeof"}) {
        if (text.find(makes_types) != std::string_view::npos) return buffer_alignment;
    }
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz_0123456789";
    std::size_t largest = sizeof(std::size_t);
    for (std::size_t at = text.find_first_of(letters); at != std::string_view::npos;) {
        const std::size_t end = text.find_first_not_of(letters, at);
        largest =
            std::max(largest, DType::from_kernel_name(text.substr(at, end - at)).value_or(DType{}).size);
        at = text.find_first_of(letters, end);
    }
    return largest;
}

Builder::Builder(std::shared_ptr<Queue> queue)
    : queue_(std::move(queue)), device_option_(device_option(queue_->device())) {}

Program Builder::build(Source source) {
    require_unforked();
    source.options += device_option_;
    return Program(cached(source));
}

bool Builder::is_built(Source source) {
    require_unforked();
    source.options += device_option_;
    const std::optional<std::string> includes = includes_of(source);
    if (!includes) return false;
    const std::string key = key_of(source, *includes);
    Slot& slot = slot_for(key);
    const std::unique_lock lock(slot.mutex, std::try_to_lock);
    if (!lock) return false;
    if (slot.program) return true;
    const std::optional<base::Store> disk = base::Store::from_environment();
    return disk && disk->find(program_kind, disk_key_of(queue_->device(), key));
}

Builder::State Builder::cached(const Source& source) {
    const std::optional<std::string> includes = includes_of(source);
    if (!includes) return from_compiler(stamped(source, random_number()));
    const std::string key = key_of(source, *includes);
    Slot& slot = slot_for(key);
    const std::scoped_lock lock(slot.mutex);
    if (slot.program) return slot.program;
    const auto keep = [&](State program) {
        program->alignment = alignment_assumed_in(key);
        program->key = key;
        return slot.program = std::move(program);
    };

    const Device& device = queue_->device();
    const Source compiled_source = includes->empty() ? source : stamped(source, base::checksum(*includes));
    const bool keeps_code = !is_left_to_drivers_cache(device, key.size());
    const std::optional<base::Store> disk = base::Store::from_environment();
    if (const auto entry = disk ? disk->find(program_kind, disk_key_of(device, key)) : std::nullopt) {
        try {
            ProgramFile file = decode(*entry, "a cache entry");
            if (!file.code.empty()) return keep(from_file(std::move(file)));
            if (!keeps_code) return keep(from_drivers_cache(compiled_source, std::move(file)));
        } catch (const Error&) {
            // The driver no longer takes its own code. The source is at hand, and replaces the entry.
        }
    }

    State program = from_compiler(compiled_source, disk && keeps_code ? option_for_binary(device) : "");
    // A header that was edited during the build leaves it unknown which version went in.
    if (includes_of(source) != includes) return program;
    if (disk) {
        try {
            disk->save(program_kind, disk_key_of(device, key),
                       encode(keeps_code ? program->to_file() : program->to_file_without_code()));
        } catch (const Error&) {
            // A driver need not give binaries. Its programs are then cached in memory only.
        }
    }
    return keep(std::move(program));
}

Builder::Slot& Builder::slot_for(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    return slots_[key];
}

Builder::State Builder::from_compiler(const Source& source, const std::string& own_options) {
    auto [program, log] = compile(*queue_, source, own_options);
    std::vector<Signature> signatures = complete_signatures(*queue_, source, program);
    ++compiled;
    return make_handle_owner<ProgramState>(queue_, std::move(program), std::move(signatures), std::move(log));
}

Builder::State Builder::from_file(ProgramFile file) {
    cl::Program program = load_code(*queue_, file.code);
    ++loaded;
    return make_handle_owner<ProgramState>(queue_, std::move(program), std::move(file.signatures),
                                           std::move(file.log), std::move(file.code));
}

Builder::State Builder::from_drivers_cache(const Source& source, ProgramFile file) {
    cl::Program program = compile(*queue_, source).program;
    ++loaded;
    return make_handle_owner<ProgramState>(queue_, std::move(program), std::move(file.signatures),
                                           std::move(file.log));
}

Program Builder::load(std::string_view bytes, std::string_view name) {
    require_unforked();
    ProgramFile file = decode(bytes, name);
    const std::string target = build_target(queue_->device());
    if (file.target != target) {
        throw Error(fmt::format("{} was built for another device or driver; build it again from its source\n"
                                "  built for: {}\n  this is:   {}",
                                name, file.target, target),
                    CL_INVALID_BINARY);
    }
    return Program(from_file(std::move(file)));
}

Program Builder::adopt(cl_program handle) {
    require_unforked();
    constexpr std::string_view what = "an adopted program";
    const cl::Program program(handle, true);
    if (info<CL_PROGRAM_CONTEXT>(program, "clGetProgramInfo", what)() != queue_->context()()) {
        throw ArgumentError(
            "adopt_program(): the program belongs to another OpenCL context; use Context::adopt() "
            "on a queue of that context",
            CL_INVALID_CONTEXT);
    }
    const cl::Device device(queue_->device().handle, true);
    if (program.getBuildInfo<CL_PROGRAM_BUILD_STATUS>(device) != CL_BUILD_SUCCESS) {
        throw ArgumentError(
            fmt::format("adopt_program(): the program has not been built for {}", queue_->device().label()),
            CL_INVALID_PROGRAM_EXECUTABLE);
    }
    std::vector<Signature> signatures = read_signatures(*queue_, program);
    const std::string text = program.getInfo<CL_PROGRAM_SOURCE>();
    if (has_unresolved_types(signatures) && !base::trim(text).empty()) {
        // The same source, rebuilt here, has the argument information that this program lacks.
        try {
            signatures =
                cached({"the adopted source", text, program.getBuildInfo<CL_PROGRAM_BUILD_OPTIONS>(device)})
                    ->signatures;
        } catch (const BuildError&) {
            // Its headers are gone. Kernel::fully_checked() says so.
        }
    }
    return Program(
        make_handle_owner<ProgramState>(queue_, program, std::move(signatures), build_log(*queue_, program)));
}

}  // namespace clarion::detail
