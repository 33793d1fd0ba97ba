#include <fmt/format.h>

#include <clarion/error.hpp>
#include <clarion/program.hpp>

#include "base/files.hpp"
#include "base/system/paths.hpp"
#include "runtime/launch/kernel_state.hpp"
#include "runtime/program/compile.hpp"
#include "runtime/program/program_state.hpp"

namespace clarion {

namespace {

std::vector<std::string> names_of(const std::vector<detail::Signature>& signatures) {
    std::vector<std::string> names;
    names.reserve(signatures.size());
    for (const detail::Signature& signature : signatures) names.push_back(signature.name);
    return names;
}

}  // namespace

Kernel detail::ProgramState::kernel(const Signature& signature) {
    require_unforked();
    const std::scoped_lock lock(mutex_);
    if (const auto made = kernels_.find(signature.name); made != kernels_.end()) return made->second;
    return kernels_.emplace(signature.name, make_handle_owner<KernelState>(queue, program, signature))
        .first->second;
}

detail::ProgramFile detail::ProgramState::to_file() {
    require_unforked();
    const std::scoped_lock lock(mutex_);
    if (code_.empty()) code_ = code_of(*queue, program);
    ProgramFile file = to_file_without_code();
    file.code = code_;
    return file;
}

detail::ProgramFile detail::ProgramState::to_file_without_code() const {
    return {.target = build_target(queue->device()), .log = log, .signatures = signatures};
}

std::uint64_t detail::ProgramState::launches() const {
    const std::scoped_lock lock(mutex_);
    const Queue::Lock held = queue->lock();
    std::uint64_t count = 0;
    for (const auto& [name, kernel] : kernels_) count += kernel.state_->launches;
    return count;
}

Kernel Program::kernel(std::string_view name) const {
    const auto found = std::ranges::find(state_->signatures, name, &detail::Signature::name);
    if (found != state_->signatures.end()) {
        Kernel made = state_->kernel(*found);
        made.queue_ = queue_;
        return made;
    }
    const std::string choices = state_->signatures.empty()
                                    ? "none; mark a function with `kernel`"
                                    : fmt::format("{}", fmt::join(kernel_names(), ", "));
    throw ArgumentError(fmt::format("the program has no kernel '{}'; it has {}", name, choices),
                        CL_INVALID_KERNEL_NAME);
}

std::vector<std::string> Program::kernel_names() const {
    return names_of(state_->signatures);
}

const std::string& Program::log() const noexcept {
    return state_->log;
}

std::vector<std::byte> Program::binary() const {
    const std::string encoded = encode(state_->to_file());
    const auto bytes = std::as_bytes(std::span(encoded));
    return {bytes.begin(), bytes.end()};
}

void Program::save(const std::filesystem::path& path) const {
    base::write_file(path, encode(state_->to_file()));
}

std::size_t Program::assumed_alignment() const noexcept {
    return state_->alignment;
}

cl_program Program::handle() const noexcept {
    return state_->program();
}

std::string source_for_file(const std::filesystem::path& path) {
    return detail::Source::from_file(path, "").text;
}

std::vector<std::string> kernels_in_program_file(const std::filesystem::path& path) {
    return names_of(
        detail::decode(base::read_file(path, detail::max_program_file_size), base::text_of(path)).signatures);
}

}  // namespace clarion
