#include <clarion/clarion.hpp>

#include <array>
#include <vector>

constexpr auto source =
    "kernel void count_from(global T* x, T start) { x[get_global_id(0)] = start + get_global_id(0); }";

void count_in(const clarion::Context& context, const char* type_name) {
    const clarion::DType dtype = clarion::DType::from_kernel_name(type_name).value();
    const clarion::DeviceArray array = context.allocate(dtype, {2, 3});
    const clarion::Kernel kernel = context.build(source, "-DT=" + dtype.kernel_name()).kernel("count_from");

    // Converts 10 to the type of parameter 1, and throws if it does not fit.
    const std::array<clarion::PlainNumber, 1> start{10};
    const std::vector<clarion::Argument> arguments{array, kernel.argument(1, start)};
    kernel.launch(clarion::Range{array.size()}, arguments);

    clarion::dispatch(dtype, [&]<class T>(T /*zero*/) {
        clarion::validate(array.as<T>().download(), std::array{10, 11, 12, 13, 14, 15});
    });
}

int main() {
    for (const char* type_name : {"uchar", "float"}) count_in(clarion::Context(), type_name);
}
