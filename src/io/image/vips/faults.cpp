#include "io/image/vips/faults.hpp"

#include <vips/vips.h>

#include <mutex>
#include <sstream>

namespace clarion::io {

namespace {

std::mutex warning_mutex;
std::string warning_of_damage;

void note_warning(const gchar* /*domain*/, GLogLevelFlags /*level*/, const gchar* message,
                  gpointer /*data*/) {
    const std::scoped_lock lock(warning_mutex);
    if (warning_of_damage.empty() && tells_of_damage(message)) warning_of_damage = message;
}

}  // namespace

void capture_vips_warnings() {
    g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, note_warning, nullptr);
}

void clear_vips_logs() {
    vips_error_clear();
    const std::scoped_lock lock(warning_mutex);
    warning_of_damage.clear();
}

std::string take_vips_error() {
    char* copy = vips_error_buffer_copy();
    const std::string log = copy;
    g_free(copy);
    return log.empty() ? "libvips gave no reason" : log.substr(0, log.find('\n'));
}

void check_logs_for_damage(const std::filesystem::path& path) {
    std::istringstream errors(vips_error_buffer());
    for (std::string line; std::getline(errors, line);) {
        if (tells_of_damage(line)) fail_as_damaged(path, line);
    }
    const std::scoped_lock lock(warning_mutex);
    if (!warning_of_damage.empty())
        fail_as_damaged(path, warning_of_damage.substr(0, warning_of_damage.find('\n')));
}

}  // namespace clarion::io
