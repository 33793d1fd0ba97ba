// check_kernel_runner [--options TEXT] [--global N[,N]] [--repeat N] [--reload] [--abandon] [--names A,B]
// [--script N,N...] FILE.cl...
//
// Launches every kernel of a program on the default device, as one group of 16 unless told otherwise, and
// prints what each left in `out`. Several files are compiled apart and linked. A parameter's name says what
// it gets; see argument_for(). --names gives them where the driver does not, as after a link.

#include <clarion/context.hpp>
#include <clarion/error.hpp>

#include <array>
#include <fstream>
#include <iostream>
#include <map>
#include <numeric>
#include <optional>
#include <sstream>

namespace {

constexpr cl_int length = 64;
constexpr cl_int garbage = 0x7f001234;

void require(cl_int status, const std::string& call) {
    if (status != CL_SUCCESS) throw clarion::Error(call + " failed with " + clarion::status_name(status));
}

template <class Query, class... Subject>
std::string text_from(Query query, Subject... subject) {
    std::string text(1 << 16, '\0');
    require(query(subject..., text.size(), text.data(), nullptr), "a query");
    return text.substr(0, text.find('\0'));
}

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

class Runner {
public:
    std::string options;
    std::vector<std::size_t> global{16};
    std::vector<std::string> names;
    std::vector<cl_int> script;
    int repeats = 1;
    bool abandons = false;  ///< Ends the process without waiting for the launches.

    cl_program build(const std::vector<std::string>& files) const {
        const std::string all = options + " -cl-kernel-arg-info";
        std::vector<cl_program> units;
        for (const std::string& file : files) {
            const std::string source = (std::ostringstream() << std::ifstream(file).rdbuf()).str();
            const char* text = source.c_str();
            cl_program unit =
                units.emplace_back(clCreateProgramWithSource(context_.handle(), 1, &text, nullptr, nullptr));
            const cl_int status =
                files.size() == 1
                    ? clBuildProgram(unit, 1, &device_, all.c_str(), nullptr, nullptr)
                    : clCompileProgram(unit, 1, &device_, all.c_str(), 0, nullptr, nullptr, nullptr, nullptr);
            require(status, text_from(clGetProgramBuildInfo, unit, device_, CL_PROGRAM_BUILD_LOG));
        }
        if (units.size() == 1) return units[0];
        return clLinkProgram(context_.handle(), 1, &device_, "", static_cast<cl_uint>(units.size()),
                             units.data(), nullptr, nullptr, nullptr);
    }

    cl_program reload(cl_program program) const {
        std::size_t size = 0;
        require(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr),
                "clGetProgramInfo");
        std::vector<unsigned char> binary(size);
        const unsigned char* bytes = binary.data();
        require(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr),
                "clGetProgramInfo");
        cl_program copy =
            clCreateProgramWithBinary(context_.handle(), 1, &device_, &size, &bytes, nullptr, nullptr);
        require(clBuildProgram(copy, 1, &device_, "-cl-kernel-arg-info", nullptr, nullptr), "clBuildProgram");
        return copy;
    }

    void run_all(cl_program program) {
        std::map<std::string, std::string> results;
        for (const std::string& name :
             split(text_from(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES), ';')) {
            cl_kernel kernel = clCreateKernel(program, name.c_str(), nullptr);
            results[name] = run(kernel);
            clReleaseKernel(kernel);
        }
        for (const auto& [name, values] : results) std::cout << name << ':' << values << '\n';
    }

private:
    /// It holds `first`, `first` + 1 and so on.
    cl_mem ramp(cl_mem_flags flags, cl_int first, std::size_t count = length) {
        std::vector<cl_int> values(count);
        std::iota(values.begin(), values.end(), first);
        return buffer_of(values.data(), count, flags);
    }

    cl_mem buffer_of(cl_int* values, std::size_t count, cl_mem_flags flags = 0) {
        return buffers_.emplace_back(clCreateBuffer(context_.handle(),
                                                    flags | (values != nullptr ? CL_MEM_COPY_HOST_PTR : 0),
                                                    count * sizeof(cl_int), values, nullptr));
    }

    cl_mem argument_for(const std::string& name) {
        if (name == "in" || name == "table") return ramp(CL_MEM_READ_ONLY, 100);
        if (name == "other") return ramp(CL_MEM_READ_WRITE, 200);
        if (name == "sink") return ramp(CL_MEM_WRITE_ONLY, 200);
        if (name == "script") return buffer_of(script.data(), script.size());
        if (name == "fresh") return buffer_of(nullptr, length);
        if (name == "huge") return buffer_of(nullptr, 16 << 20);
        if (name == "absent") return nullptr;
        if (name == "part" || name == "sink_part") {  // The second quarter of 4096 elements.
            const cl_buffer_region region{4096, 4096};
            return buffers_.emplace_back(
                clCreateSubBuffer(ramp(name == "part" ? CL_MEM_READ_WRITE : CL_MEM_WRITE_ONLY, 0, 4096), 0,
                                  CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr));
        }
        if (name != "picture") throw clarion::Error("no argument is called " + name);
        std::array<cl_int, length> pixels{};
        std::iota(pixels.begin(), pixels.end(), 300);
        const cl_image_format format{CL_RGBA, CL_SIGNED_INT32};
        const cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 4};
        return buffers_.emplace_back(clCreateImage(context_.handle(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                                   &format, &shape, pixels.data(), nullptr));
    }

    cl_int set_argument(cl_kernel kernel, cl_uint position, cl_mem out) {
        const std::string name = names.empty()
                                     ? text_from(clGetKernelArgInfo, kernel, position, CL_KERNEL_ARG_NAME)
                                     : names.at(position);
        if (name == "n") return clSetKernelArg(kernel, position, sizeof length, &length);
        if (name == "turn") {  // Each launch gets its own number.
            turn_position_ = position;
            return CL_SUCCESS;
        }
        if (name == "garbage") return clSetKernelArg(kernel, position, sizeof garbage, &garbage);
        if (name == "scratch") return clSetKernelArg(kernel, position, 16 * sizeof(cl_int), nullptr);
        cl_mem memory = name == "out" || name == "alias" ? out : argument_for(name);
        return clSetKernelArg(kernel, position, sizeof(cl_mem), &memory);
    }

    std::string run(cl_kernel kernel) {
        cl_mem out = ramp(CL_MEM_READ_WRITE, 0);
        turn_position_.reset();
        cl_uint count = 0;
        clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr);
        for (cl_uint position = 0; position < count; ++position)
            require(set_argument(kernel, position, out), "clSetKernelArg");
        const std::array<std::size_t, 3> local{std::min<std::size_t>(global[0], 16), 1, 1};
        for (int launch = 0; launch < repeats; ++launch) {
            if (turn_position_) clSetKernelArg(kernel, *turn_position_, sizeof launch, &launch);
            require(
                clEnqueueNDRangeKernel(context_.queue_handle(), kernel, static_cast<cl_uint>(global.size()),
                                       nullptr, global.data(), local.data(), 0, nullptr, nullptr),
                "clEnqueueNDRangeKernel");
        }
        if (abandons) std::_Exit(0);
        std::array<cl_int, length> values{};
        require(clEnqueueReadBuffer(context_.queue_handle(), out, CL_TRUE, 0, sizeof values, values.data(), 0,
                                    nullptr, nullptr),
                "clEnqueueReadBuffer");
        for (cl_mem buffer : buffers_) clReleaseMemObject(buffer);
        buffers_.clear();
        std::string text;
        for (const cl_int value : values) text.append(" ").append(std::to_string(value));
        return text;
    }

    clarion::Context context_;
    cl_device_id device_ = context_.device().handle;
    std::vector<cl_mem> buffers_;
    std::optional<cl_uint> turn_position_;
};

}  // namespace

int main(int argc, char** argv) try {
    Runner runner;
    std::vector<std::string> files;
    bool reloads = false;
    for (int i = 1; i < argc; ++i) {
        const std::string word = argv[i];
        if (word == "--options") {
            runner.options = argv[++i];
        } else if (word == "--repeat") {
            runner.repeats = std::stoi(argv[++i]);
        } else if (word == "--global") {
            runner.global.clear();
            for (const std::string& size : split(argv[++i], ',')) runner.global.push_back(std::stoul(size));
        } else if (word == "--script") {
            for (const std::string& number : split(argv[++i], ','))
                runner.script.push_back(std::stoi(number));
        } else if (word == "--names") {
            runner.names = split(argv[++i], ',');
        } else if (word == "--abandon") {
            runner.abandons = true;
        } else if (word == "--reload") {
            reloads = true;
        } else {
            files.push_back(word);
        }
    }
    cl_program program = runner.build(files);
    runner.run_all(reloads ? runner.reload(program) : program);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
