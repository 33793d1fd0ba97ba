#pragma once

#include <clarion/context.hpp>
#include <clarion/kernel_shape.hpp>

#include "ops/common/group_limit.hpp"

namespace clarion::detail {

/// Named after the kernels' files. Only `look_back` has groups wait for one another.
enum class ScanMethod { cpu, gpu, look_back };

ScanMethod scan_method(const Device& device, KernelShape shape);

/// The kernels for one method and pair of types.
struct ScanPlan {
    /// Builds them. The types must be ones that scan_into() takes.
    ScanPlan(const Context& context, ScanMethod wanted, DType input_type, DType result_type);

    ScanMethod method;
    DType input;   ///< As the kernels take it.
    DType result;  ///< Likewise.
    DType sum;
    SizedKernel scan;          ///< The one that writes the output.
    std::size_t tile;          ///< Elements that a group takes.
    std::size_t round_length;  ///< The most elements for one launch.
};

/// One scan, of arrays that follow one another.
class Scanner {
public:
    Scanner(Context context, ScanPlan plan, bool exclusive);

    /// Queues the next stretch. The output is the very same memory as the input, or apart from it.
    void next(const DeviceArray& input, const DeviceArray& output);

private:
    [[nodiscard]] Argument sums(std::string_view name, std::size_t count) const;
    void launch_round(const Argument& input, const Argument& output, cl_ulong first, cl_uint count) const;

    Context context_;
    ScanPlan plan_;
    cl_uint exclusive_;
    cl_uint round_ = 0;
    Argument carries_;
};

/// Runs the plan's self-test, once. `input` and `result` are what it was made for.
void self_test_scan(const Context& context, const ScanPlan& plan, DType input, DType result);

}  // namespace clarion::detail
