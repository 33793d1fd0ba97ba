#include "intercept/command_buffers/revision.hpp"

#include <string_view>

#include "intercept/query.hpp"

namespace clarion::intercept {

CommandBufferRevision CommandBufferRevision::of(cl_device_id device) {
    for (const cl_name_version& extension :
         ask_list<cl_name_version>(driver.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS_WITH_VERSION)) {
        if (std::string_view(extension.name) == "cl_khr_command_buffer") return {extension.version};
    }
    return {};
}

CommandBufferRevision CommandBufferRevision::of(cl_platform_id platform) {
    if (platform == nullptr) return {};
    CommandBufferRevision common;
    for (cl_device_id device : devices_of(platform, CL_DEVICE_TYPE_ALL)) {
        const CommandBufferRevision own = of(device);
        if (own.version == 0) continue;
        if (common.version != 0 && common.version != own.version) return {};
        common = own;
    }
    return common;
}

}  // namespace clarion::intercept
