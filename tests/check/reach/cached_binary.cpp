// cached-binary WAY FOLDER AT
//
// Stores 7 at element AT of one, with the binary in FOLDER if there is one. WAY is what it does if that is
// refused.

#include <fcntl.h>
#include <sys/mman.h>

#include <filesystem>
#include <fstream>
#include <future>
#include <iterator>

#include "check/reach/programs.hpp"

namespace small_programs {

namespace {

constexpr const char* cached_source = "kernel void k(global int* out, int at) { out[at] = 7; }";

/// Null if it is refused.
cl_program load(const std::filesystem::path& file, bool checks_only_the_build) {
    std::ifstream stream(file, std::ios::binary);
    const std::vector<unsigned char> binary(std::istreambuf_iterator<char>(stream), {});
    const unsigned char* bytes = binary.data();
    const std::size_t size = binary.size();
    cl_device_id only = device();
    cl_int verdict = CL_SUCCESS;
    cl_program program = clCreateProgramWithBinary(context(), 1, &only, &size, &bytes, &verdict, nullptr);
    if (verdict != CL_SUCCESS && !checks_only_the_build) return nullptr;
    if (clBuildProgram(program, 0, nullptr, "", nullptr, nullptr) == CL_SUCCESS) return program;
    clReleaseProgram(program);
    return nullptr;
}

void save(cl_program program, const std::filesystem::path& file) {
    std::size_t size = 0;
    require(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
    std::string binary(size, '\0');
    char* bytes = binary.data();
    require(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, nullptr));
    std::ofstream(file, std::ios::binary) << binary;
}

/// All that it does here would show, if it were done in a run whose binary is not refused.
void give_up(const std::filesystem::path& file, int input, int* shared) {
    std::cout << "giving up\n" << std::flush;
    std::ofstream(file) << "spoilt";
    std::filesystem::remove(file);
    lseek(input, 1, SEEK_SET);
    *shared = 1;
    std::_Exit(3);
}

}  // namespace

void cached_binary() {
    const std::string& way = words.at(0);
    const auto file = std::filesystem::path(words.at(1)) / "k.bin";
    const int input = open(file.c_str(), O_RDONLY);
    auto* shared = static_cast<int*>(
        mmap(nullptr, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));

    cl_program program = input >= 0 ? load(file, way == "checks-only-the-build") : nullptr;
    if (program == nullptr) {
        if (way == "gives-up") give_up(file, input, shared);
        if (way == "crashes") std::abort();
        if (way == "hangs") std::promise<void>().get_future().wait();
        if (way == "builds-others") build("kernel void other(global int* out) { *out = 8; }");
        if (way == "has-bad-source") build("#include \"missing.cl\"");
        std::filesystem::remove(file);
        std::cout << "building\n";
        program = build(cached_source);
        save(program, file);
    }
    if (*shared != 0 || lseek(input, 0, SEEK_CUR) > 0) std::cout << "disturbed\n";
    cl_mem out = zeros(1);
    launch(kernel_of(program, "k", out, std::stoi(words.at(2))));
    print_first(out);
}

}  // namespace small_programs
