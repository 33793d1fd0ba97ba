#include "report/json.hpp"

#include "report/capture_command.hpp"
#include "report/profile/lines/output.hpp"
#include "report/profile/units.hpp"

namespace clarion::report::profile {

namespace {

constexpr int profile_version = 1;

double milliseconds(Nanoseconds time) {
    return static_cast<double>(time) / 1e6;
}

Json kernel_json(const Kernel& kernel, const Profile& profile) {
    return {{"name", kernel.name},
            {"device", kernel.device},
            {"launches", kernel.launches},
            {"launches_timed", kernel.launches_timed},
            {"device_ms", milliseconds(kernel.device_time)},
            {"bytes", kernel.bytes},
            {"bytes_per_second", or_null(bytes_a_second(kernel.bytes, kernel.device_time))},
            {"global_size", kernel.global_size},
            {"group_size", or_null(kernel.group_size)},
            {"local_memory", kernel.local_memory},
            {"private_memory", kernel.private_memory},
            {"slowest_launch", or_null(kernel.slowest.number)},
            {"capture", or_null(capture_command(kernel.name, kernel.slowest.number, profile.command_line))},
            {"lines", lines_json(kernel)},
            {"why_not_counted", or_null(kernel.why_not_counted)}};
}

Json place_of(const HostLine& line) {
    Json json = place_json(line.place);
    json["call"] = line.function;
    json["command"] = or_null(line.command);
    return json;
}

Json host_line_json(const HostLine& line) {
    Json json = place_of(line);
    json.update({{"category", category_names[static_cast<std::size_t>(line.category)]},
                 {"count", line.calls},
                 {"host_ms", milliseconds(line.host_time)},
                 {"device_ms", milliseconds(line.device_time)},
                 {"bytes", line.bytes},
                 {"bytes_per_second", or_null(bytes_a_second(line))}});
    return json;
}

Json advice_json(const Advice& advice, const Profile& profile) {
    Json places = Json::array();
    for (const Index line : advice.places) places.push_back(place_of(profile.host_lines[line]));
    const Kernel* kernel = advice.kernel != none ? &profile.kernels[advice.kernel] : nullptr;
    return {{"kind", advice.kind},
            {"saving_ms", milliseconds(advice.saving)},
            {"message", advice.message},
            {"mend", advice.mend},
            {"kernel", kernel != nullptr ? Json(kernel->name) : Json()},
            {"line", kernel != nullptr && advice.line != none ? Json(kernel->lines[advice.line].kernel_line)
                                                              : Json()},
            {"places", std::move(places)}};
}

}  // namespace

std::string to_json(const Profile& profile) {
    Json json{{"version", profile_version},
              {"command", profile.command_line},
              {"program_status", profile.program_status},
              {"duration_ms", milliseconds(profile.duration)},
              {"profiler_ms", milliseconds(profile.time[static_cast<std::size_t>(Category::profiler)])},
              {"commands_untimed", profile.commands_untimed},
              {"time_ms", Json::object()},
              {"kernels", Json::array()},
              {"host_lines", Json::array()},
              {"advice", Json::array()},
              {"warnings", profile.warnings}};
    for (std::size_t category = 0; category < profile.time.size(); ++category) {
        if (static_cast<Category>(category) != Category::profiler)
            json["time_ms"][std::string(category_names[category])] = milliseconds(profile.time[category]);
    }
    std::vector<const Kernel*> kernels;
    kernels.reserve(profile.kernels.size());
    for (const Kernel& kernel : profile.kernels) kernels.push_back(&kernel);
    std::ranges::stable_sort(kernels, std::greater(), &Kernel::device_time);
    for (const Kernel* kernel : kernels) json["kernels"].push_back(kernel_json(*kernel, profile));
    for (const HostLine& line : profile.host_lines) json["host_lines"].push_back(host_line_json(line));
    for (const Advice& advice : profile.advice) json["advice"].push_back(advice_json(advice, profile));
    return text_of(json);
}

}  // namespace clarion::report::profile
