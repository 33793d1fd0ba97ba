#include "check/twin/twin.hpp"

namespace clarion::check {

class TwinProgram {
public:
    std::string reason;
};

std::shared_ptr<TwinContext> make_twin_context(cl_context) {
    return nullptr;
}
void collect_finished_launches() {}
std::shared_ptr<TwinProgram> no_twin(std::string reason) {
    return std::make_shared<TwinProgram>(TwinProgram{std::move(reason)});
}
std::shared_ptr<TwinProgram> twin_of_source(std::shared_ptr<TwinContext>, std::span<const cl_device_id>,
                                            const SourceBuild&) {
    return no_twin("there is no rewriter");
}
std::shared_ptr<TwinProgram> twin_of_binaries(std::shared_ptr<TwinContext>, std::span<const cl_device_id>,
                                              std::span<const std::string_view>) {
    return no_twin("there is no rewriter");
}
std::shared_ptr<TwinProgram> twin_of_link(std::shared_ptr<TwinContext>, std::span<const cl_device_id>,
                                          std::string_view, std::span<const std::shared_ptr<TwinProgram>>) {
    return no_twin("there is no rewriter");
}
void remember_binary(const TwinProgram&, cl_device_id, std::string_view) {}
const Signature* signature_of(const TwinProgram&, std::string_view) {
    return nullptr;
}
std::shared_ptr<WriteHistory> make_write_history() {
    return nullptr;
}
void note_host_read(WriteHistory&, std::size_t) {}
LaunchOutcome launch_twin(TwinProgram& program, const Launch&) {
    return {.reason = program.reason};
}

}  // namespace clarion::check
