#pragma once

#include <clarion/program.hpp>

#include <unordered_map>

#include "runtime/program/compile.hpp"
#include "runtime/program/program_file.hpp"

namespace clarion::detail {

/// Makes the Programs of one Context, each from the nearest place that has it: memory, disk, the compiler.
class Builder {
public:
    explicit Builder(std::shared_ptr<Queue> queue);

    Program build(Source source);
    bool is_built(Source source);
    Program load(std::string_view bytes, std::string_view name);
    Program adopt(cl_program handle);

    std::atomic<std::size_t> compiled = 0;
    std::atomic<std::size_t> loaded = 0;

private:
    using State = std::shared_ptr<ProgramState>;

    /// Threads that want one program wait for each other; different programs build at once.
    struct Slot {
        std::mutex mutex;
        State program;
    };

    State cached(const Source& source);
    Slot& slot_for(const std::string& key);
    State from_compiler(const Source& source, const std::string& own_options = {});
    State from_file(ProgramFile file);
    State from_drivers_cache(const Source& source, ProgramFile file);

    std::shared_ptr<Queue> queue_;
    std::string device_option_;
    std::mutex mutex_;
    std::unordered_map<std::string, Slot> slots_;
};

}  // namespace clarion::detail
