// profile_sample PAGE TRACE MOST_SLICES [TEXT] < SLICES
//
// Writes a made-up profile, in which every name, message and source holds TEXT; without that, an empty one.
// Each line of SLICES is `call START END THREAD LINE` or `command START END QUEUE CALL BYTES`.

#include <fstream>
#include <iostream>

#include "report/profile/html.hpp"

using namespace clarion::report::profile;

namespace {

Kernel counted_kernel(const std::string& text) {
    Kernel kernel{.name = "add" + text,
                  .device = "device" + text,
                  .launches = 2,
                  .device_time = 3000,
                  .bytes = 4096,
                  .global_size = {64, 4},
                  .group_size = {8, 2},
                  .local_memory = 128,
                  .private_memory = 16};
    std::string source = "kernel void add() {  // " + text + "\r\n";
    for (int number = 2; number <= 60; ++number) source += "    line " + std::to_string(number) + '\n';
    kernel.files = {{"file" + text, 101, source}};
    const std::string cause = "cause" + text;
    const std::string mend = "mend" + text;
    kernel.lines = {{0, 2, 2, "global", "load", 10, 40, 0, 40, 32},
                    {0, 40, 40, "global", "store", 10, 320, 0, 40, 32, 0.75, cause, mend},
                    {0, 40, 40, "local", "load", 10, 0, 20, 10, 16, 0.25, cause, mend}};
    return kernel;
}

Profile made_up(const std::string& text) {
    Profile profile{{"./app", text}, 3, {4000, 2000, 500, 1000, 1000, 1500, 500}, 10'000};
    profile.kernels = {counted_kernel(text),
                       {.name = "other" + text,
                        .device = "other" + text,
                        .launches = 9,
                        .device_time = 1000,
                        .why_not_counted = "reason" + text}};
    const clarion::report::Place place{"", {{"module" + text, 16, "function" + text, "file" + text, 7}}};
    profile.host_lines = {{"clEnqueueNDRangeKernel", "a.c:9" + text, place, Category::kernels, "add" + text,
                           0, 2, 300, 3000, 4096},
                          {"clEnqueueWriteBuffer", "a.c:10" + text, place, Category::transfers, "upload",
                           none, 5, 200, 2000, 8000},
                          {"clBuildProgram", "a.c:2" + text, place, Category::builds, "", none, 1, 1000}};
    profile.advice = {{"uncoalesced", 2500, "message" + text, "mend" + text, {0}, 0, 1},
                      {"repeated-transfer", 1000, "message" + text, "mend" + text, {1}}};
    profile.warnings = {"warning" + text};
    profile.threads = {{7, 7, "program" + text}, {7, 8, "program" + text}, {9, 9, ""}};
    profile.queues = {{7, 1, "device" + text}, {7, 2, "device" + text}, {9, 1, "other" + text}};
    return profile;
}

void read_slices(Profile& profile) {
    Interval time;
    Index track = 0;
    std::int64_t index = 0;
    for (std::string kind; std::cin >> kind >> time.start >> time.end >> track >> index;) {
        if (kind == "call") {
            profile.calls.push_back({.time = time, .line = static_cast<Index>(index), .thread = track});
        } else {
            profile.commands.push_back({.time = time, .call = static_cast<Index>(index), .queue = track});
            std::cin >> profile.commands.back().bytes;
        }
    }
}

}  // namespace

int main(int count, char** arguments) {
    if (count < 4) return 2;
    Profile profile = count > 4 ? made_up(arguments[4]) : Profile{};
    read_slices(profile);
    std::ofstream page(arguments[1]);
    write_html(profile, page, std::stoul(arguments[3]));
    std::ofstream trace(arguments[2]);
    write_trace(profile, trace);
}
