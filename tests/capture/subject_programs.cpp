// Programs that do not come from one build of a source.

#include <array>
#include <cstdlib>
#include <fstream>
#include <iterator>

#include "subject.hpp"

namespace subject {

namespace {

void launch_from(cl_program program) {
    cl_mem out = counting(0);
    launch(mixing(out, counting(1), 0, program));
    print_sum(out);
}

std::string binary_file() {
    return std::string(std::getenv("SUBJECT_HEADERS")) + "/program.bin";
}

void save_binary() {
    std::size_t size = 0;
    must(clGetProgramInfo(usual_program(), CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
    std::string binary(size, '\0');
    char* start = binary.data();
    must(clGetProgramInfo(usual_program(), CL_PROGRAM_BINARIES, sizeof start, &start, nullptr));
    std::ofstream(binary_file(), std::ios::binary) << binary;
}

/// Null if the driver refuses it.
cl_program load_binary() {
    std::ifstream file(binary_file(), std::ios::binary);
    const std::vector<unsigned char> binary(std::istreambuf_iterator<char>(file), {});
    const unsigned char* start = binary.data();
    const std::size_t size = binary.size();
    cl_program program =
        clCreateProgramWithBinary(setup().context, 1, &setup().device, &size, &start, nullptr, nullptr);
    if (program != nullptr) must(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    return program;
}

void launch_from_cache() {
    cl_program cached = load_binary();
    launch_from(cached != nullptr ? cached : usual_program());
}

void launch_linked() {
    cl_program header = from_source("int scaled(int x);");
    const char* name = "lib/scale.h";
    const std::array parts{from_source(source), from_source("int scaled(int x) { return FACTOR * x; }")};
    must(clCompileProgram(parts[0], 0, nullptr, "", 1, &header, &name, nullptr, nullptr));
    must(clCompileProgram(parts[1], 0, nullptr, "-DFACTOR=5", 0, nullptr, nullptr, nullptr, nullptr));
    launch_from(clLinkProgram(setup().context, 0, nullptr, "", 2, parts.data(), nullptr, nullptr, nullptr));
}

void launch_variant() {
    cl_program program = from_source(source);
    must(clBuildProgram(program, 0, nullptr, (options() + " -DVARIANT").c_str(), nullptr, nullptr));
    launch_from(program);
}

void launch_with_variables() {
    cl_program program = from_source("global int total; kernel void count() { atomic_inc(&total); }");
    if (clBuildProgram(program, 0, nullptr, "", nullptr, nullptr) != CL_SUCCESS)
        must(clBuildProgram(program, 0, nullptr, "-cl-std=CL2.0", nullptr, nullptr));
    launch(clCreateKernel(program, "count", nullptr));
    must(clFinish(setup().queue));
}

}  // namespace

Steps program_steps() {
    return {{"save_binary", save_binary},
            {"binary_alone", [] { launch_from(load_binary()); }},
            {"binary_or_source", launch_from_cache},
            {"linked", launch_linked},
            {"variant", launch_variant},
            {"variables", launch_with_variables}};
}

}  // namespace subject
