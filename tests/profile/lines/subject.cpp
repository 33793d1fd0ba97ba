// lines_subject FILE.cl OPTIONS STEP...: an OpenCL program that takes its steps from its command line.
//
// A step is a launch, as in "copy 1024,4 32,2 zeros:4096 7", or a word for how the later ones are queued. It
// prints a checksum of the memory after each launch. Files joined by + are compiled apart and linked.

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl_ext.h>
#include <fmt/core.h>

#include <array>
#include <fstream>
#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <sstream>
#include <stdexcept>

#include "base/checksum.hpp"
#include "base/text.hpp"

namespace {

using clarion::base::split;
using Bytes = std::string;

/// A count of elements is given room for the widest.
constexpr std::size_t element_size = 16;

void require(cl_int status) {
    if (status != CL_SUCCESS) throw std::runtime_error(fmt::format("an OpenCL call gave {}", status));
}

std::vector<std::size_t> sizes_in(const std::string& list) {
    std::vector<std::size_t> sizes;
    for (const std::string& size : split(list, ",-")) sizes.push_back(std::stoul(size));
    return sizes;
}

class Subject {
public:
    Subject(const std::string& files, const std::string& options) {
        require(clGetPlatformIDs(1, &platform_, nullptr));
        require(clGetDeviceIDs(platform_, CL_DEVICE_TYPE_DEFAULT, 1, &device_, nullptr));
        context_ = clCreateContext(nullptr, 1, &device_, nullptr, nullptr, nullptr);
        queue_ = clCreateCommandQueue(context_, device_, 0, nullptr);
        std::vector<cl_program> units;
        for (const std::string& file : split(files, "+")) {
            const std::string source = (std::ostringstream() << std::ifstream(file).rdbuf()).str();
            const char* text = source.c_str();
            units.push_back(clCreateProgramWithSource(context_, 1, &text, nullptr, nullptr));
        }
        if (units.size() == 1) {
            program_ = units[0];
            require(clBuildProgram(program_, 0, nullptr, options.c_str(), nullptr, nullptr));
            return;
        }
        for (cl_program unit : units)
            require(
                clCompileProgram(unit, 0, nullptr, options.c_str(), 0, nullptr, nullptr, nullptr, nullptr));
        program_ = clLinkProgram(context_, 0, nullptr, "", static_cast<cl_uint>(units.size()), units.data(),
                                 nullptr, nullptr, nullptr);
    }

    void take(const std::string& step) {
        if (step == "gated" || step == "ungated") {
            is_gated_ = step == "gated";
        } else if (step == "out-of-order") {
            if (cl_command_queue other =
                    clCreateCommandQueue(context_, device_, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr))
                queue_ = other;
        } else {
            launch(split(step, " \t"));
        }
    }

private:
    void launch(const std::vector<std::string>& words) {
        cl_kernel kernel = clCreateKernel(program_, words.at(0).c_str(), nullptr);
        for (cl_uint position = 0; position + 3 < words.size(); ++position)
            set(kernel, position, words[position + 3]);
        cl_event gate = is_gated_ ? uploads_.emplace_back(clCreateUserEvent(context_, nullptr)) : nullptr;
        const std::vector<std::size_t> global = sizes_in(words.at(1));
        const std::vector<std::size_t> local = sizes_in(words.at(2));
        require(clEnqueueNDRangeKernel(queue_, kernel, static_cast<cl_uint>(global.size()), nullptr,
                                       global.data(), local.empty() ? nullptr : local.data(),
                                       static_cast<cl_uint>(uploads_.size()),
                                       uploads_.empty() ? nullptr : uploads_.data(), nullptr));
        if (is_gated_) require(clSetUserEventStatus(gate, CL_COMPLETE));
        require(clFinish(queue_));
        for (const auto& download : downloads_)
            fmt::print("{} {:x}\n", words[0], clarion::base::checksum(download()));
        std::fflush(stdout);
        downloads_.clear();
        uploads_.clear();
    }

    void set(cl_kernel kernel, cl_uint position, const std::string& word) {
        const std::vector<std::string> parts = split(word, ":");
        const std::size_t count = parts.size() > 1 ? std::stoul(parts[1]) : 0;
        if (parts[0] == "local") return require(clSetKernelArg(kernel, position, count, nullptr));
        if (parts[0] == "svm") return require(clSetKernelArgSVMPointer(kernel, position, svm(count) + 1));
        if (parts[0] == "usm") {
            return require(extension<clSetKernelArgMemPointerINTEL_fn>("clSetKernelArgMemPointerINTEL")(
                kernel, position, usm(count)));
        }
        if (parts.size() == 1) {
            const auto number = static_cast<cl_uint>(std::stoul(word));
            return require(clSetKernelArg(kernel, position, sizeof number, &number));
        }
        cl_mem memory = parts[0] == "image"  ? image(count)
                        : parts[0] == "part" ? part(count)
                                             : buffer(parts[0], count);
        require(clSetKernelArg(kernel, position, sizeof(cl_mem), &memory));
    }

    /// "zeros" are never read back; "ramp" has 0, 1, 2 and so on, and "host" the same in memory that starts
    /// oddly.
    cl_mem buffer(const std::string& kind, std::size_t count) {
        const std::size_t size = count * element_size;
        auto* values = static_cast<cl_uint*>(kept_.emplace_back(std::calloc(size + 64, 1), std::free).get());
        while (reinterpret_cast<std::uintptr_t>(values) % 32 != 16) ++values;
        if (kind == "zeros")
            return last_ = clCreateBuffer(context_, CL_MEM_COPY_HOST_PTR, size, values, nullptr);
        const std::span numbers(values, size / sizeof *values);
        std::iota(numbers.begin(), numbers.end(), 0);
        cl_mem made = last_ = kind == "host"
                                  ? clCreateBuffer(context_, CL_MEM_USE_HOST_PTR, size, values, nullptr)
                                  : clCreateBuffer(context_, 0, size, nullptr, nullptr);
        if (kind == "ramp")
            require(clEnqueueWriteBuffer(queue_, made, CL_FALSE, 0, size, values, 0, nullptr,
                                         &uploads_.emplace_back()));
        downloads_.emplace_back([=, this] {
            Bytes bytes(size, 0);
            require(clEnqueueReadBuffer(queue_, made, CL_TRUE, 0, size, bytes.data(), 0, nullptr, nullptr));
            return bytes;
        });
        return made;
    }

    /// 4,096 bytes of the last buffer, from that byte on.
    cl_mem part(std::size_t origin) {
        const cl_buffer_region region{origin, 4096};
        return clCreateSubBuffer(last_, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
    }

    cl_mem image(std::size_t width) {
        const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
        const cl_image_desc shape{CL_MEM_OBJECT_IMAGE2D, width, 1};
        Bytes bytes(4 * width, 0);
        cl_mem made = clCreateImage(context_, CL_MEM_COPY_HOST_PTR, &format, &shape, bytes.data(), nullptr);
        downloads_.emplace_back([=, this]() mutable {
            const std::array<std::size_t, 3> origin{};
            const std::array<std::size_t, 3> region{width, 1, 1};
            require(clEnqueueReadImage(queue_, made, CL_TRUE, origin.data(), region.data(), 0, 0,
                                       bytes.data(), 0, nullptr, nullptr));
            return bytes;
        });
        return made;
    }

    cl_uint* svm(std::size_t count) {
        cl_device_svm_capabilities abilities = 0;
        clGetDeviceInfo(device_, CL_DEVICE_SVM_CAPABILITIES, sizeof abilities, &abilities, nullptr);
        if (abilities == 0) throw std::runtime_error("the device has no SVM");
        Bytes bytes(count * element_size, 1);
        void* start = clSVMAlloc(context_, CL_MEM_READ_WRITE, bytes.size(), 0);
        require(clEnqueueSVMMemcpy(queue_, CL_TRUE, start, bytes.data(), bytes.size(), 0, nullptr, nullptr));
        downloads_.emplace_back([=, this]() mutable {
            require(
                clEnqueueSVMMemcpy(queue_, CL_TRUE, bytes.data(), start, bytes.size(), 0, nullptr, nullptr));
            return bytes;
        });
        return static_cast<cl_uint*>(start);
    }

    void* usm(std::size_t count) {
        const std::size_t size = count * element_size;
        auto* start = static_cast<char*>(
            extension<clHostMemAllocINTEL_fn>("clHostMemAllocINTEL")(context_, nullptr, size, 0, nullptr));
        std::fill_n(start, size, 1);
        downloads_.emplace_back([=] { return Bytes(start, size); });
        return start + sizeof(cl_uint);
    }

    template <class Function>
    Function extension(const char* name) const {
        void* address = clGetExtensionFunctionAddressForPlatform(platform_, name);
        if (address == nullptr) throw std::runtime_error(fmt::format("the driver has no {}", name));
        return reinterpret_cast<Function>(address);
    }

    cl_platform_id platform_ = nullptr;
    cl_device_id device_ = nullptr;
    cl_context context_ = nullptr;
    cl_command_queue queue_ = nullptr;
    cl_program program_ = nullptr;
    cl_mem last_ = nullptr;
    bool is_gated_ = false;
    std::vector<cl_event> uploads_;
    std::vector<std::function<Bytes()>> downloads_;
    std::vector<std::shared_ptr<void>> kept_;
};

}  // namespace

int main(int count, char** words) try {
    const std::vector<std::string> arguments(words + 1, words + count);
    Subject subject(arguments.at(0), arguments.at(1));
    for (const std::string& step : std::span(arguments).subspan(2)) subject.take(step);
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
