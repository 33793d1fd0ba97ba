#include "ops/scan/scanner.hpp"

#include <array>

#include "kernels/scan_cpu.hpp"
#include "kernels/scan_gpu.hpp"
#include "kernels/scan_gpu_tile.hpp"
#include "kernels/scan_look_back.hpp"
#include "kernels/scan_sums.hpp"
#include "kernels/vectors.hpp"
#include "ops/common/embedded_program.hpp"
#include "ops/common/rounding.hpp"
#include "ops/common/vendor.hpp"

namespace clarion::detail {

namespace {

constexpr std::int64_t cpu_tile = 16384;
constexpr std::size_t gpu_group_size = 256;
constexpr std::int64_t gpu_lanes = 4;

/// One group scans the sums of a round's tiles.
constexpr std::size_t tiles_in_round = 16384;

/// TILE_ENTRY(0) of scan_look_back.cl.
std::size_t entries_before_tiles(std::size_t group_size) {
    return 16 + group_size / 2;
}

std::int64_t vectors_per_item(DType sum) {
    return static_cast<std::int64_t>(32 / sum.size);
}

DType as_unsigned(DType type) {
    return DType::integer(type.size, false);
}

/// An input's sign matters only where it widens, so most pairs of integer types share a program.
DType stored_input(DType input, DType result) {
    const bool is_bits =
        input.scalar == Scalar::float16 || (result.is_integer() && result.size <= input.size);
    return is_bits ? as_unsigned(input) : input;
}

DType stored_result(DType result) {
    return result.is_integer() || result.scalar == Scalar::float16 ? as_unsigned(result) : result;
}

DType sum_type(DType result) {
    if (result.is_floating()) return result.size == 8 ? dtype_of<double> : dtype_of<float>;
    return result.size == 8 ? dtype_of<cl_ulong> : dtype_of<cl_uint>;
}

SizedKernel build_scan(const Context& context, ScanMethod method, DType input, DType result) {
    const bool is_cpu = method == ScanMethod::cpu;
    const bool looks_back = method == ScanMethod::look_back;
    const auto build = [&](std::size_t group_size) {
        Recipe recipe{{kernels::vectors, kernels::scan_sums},
                      {{"INPUT", stored_input(input, result)},
                       {"RESULT", stored_result(result)},
                       {"INPUT_IS_HALF", input.scalar == Scalar::float16},
                       {"RESULT_IS_HALF", result.scalar == Scalar::float16},
                       {"SUM", sum_type(result)},
                       {"SUM_IS_FLOATING", result.is_floating()},
                       {"LANES", is_cpu ? 16 : gpu_lanes}}};
        if (is_cpu) {
            recipe.sources.push_back(kernels::scan_cpu);
            recipe.defines.push_back({"TILE", cpu_tile});
        } else {
            recipe.sources.push_back(kernels::scan_gpu_tile);
            recipe.sources.push_back(looks_back ? kernels::scan_look_back : kernels::scan_gpu);
            recipe.defines.push_back({"GROUP_SIZE", static_cast<std::int64_t>(group_size)});
            recipe.defines.push_back({"VECTORS", vectors_per_item(sum_type(result))});
        }
        return recipe.build(context);
    };
    const Device& device = context.device();
    const std::size_t most = std::bit_floor(std::min(device.max_group_size, device.max_group_extent[0]));
    // The kernel that writes the output needs the most registers.
    return build_within_group_limit(device, looks_back ? "scan_in_one_pass" : "scan_tiles",
                                    is_cpu ? 1 : std::min(gpu_group_size, most), build);
}

}  // namespace

ScanMethod scan_method(const Device& device, KernelShape shape) {
    if (takes_cpu_shape(shape, device)) return ScanMethod::cpu;
    // NVIDIA's own scans rely on it too that a group which has started will end.
    const bool may_wait = is_nvidia_gpu(device) && device.has_extension("cl_khr_int64_base_atomics");
    return may_wait ? ScanMethod::look_back : ScanMethod::gpu;
}

ScanPlan::ScanPlan(const Context& context, ScanMethod wanted, DType input_type, DType result_type)
    : method(wanted),
      input(stored_input(input_type, result_type)),
      result(stored_result(result_type)),
      sum(sum_type(result_type)),
      scan(build_scan(context, method, input_type, result_type)),
      tile(method == ScanMethod::cpu ? cpu_tile : scan.group_size * vectors_per_item(sum) * gpu_lanes),
      round_length(tile * (method == ScanMethod::look_back ? scan.group_size * scan.group_size / 4
                                                           : tiles_in_round)) {}

Scanner::Scanner(Context context, ScanPlan plan, bool exclusive)
    : context_(std::move(context)),
      plan_(std::move(plan)),
      exclusive_(exclusive),
      carries_(sums("clarion scan carries", 4)) {}

Argument Scanner::sums(std::string_view name, std::size_t count) const {
    return {context_.scratch<std::byte>(name, count * plan_.sum.size), plan_.sum};
}

void Scanner::next(const DeviceArray& input, const DeviceArray& output) {
    for (std::size_t first = 0; first < input.size(); first += plan_.round_length, ++round_) {
        launch_round({input.bytes(), plan_.input}, {output.bytes(), plan_.result}, first,
                     static_cast<cl_uint>(std::min(plan_.round_length, input.size() - first)));
    }
}

void Scanner::launch_round(const Argument& input, const Argument& output, cl_ulong first,
                           cl_uint count) const {
    const auto& [program, scan, group_size] = plan_.scan;
    const auto tiles = static_cast<cl_uint>(divide_up<std::size_t>(count, plan_.tile));
    const Range range = Range{tiles * group_size}.in_groups_of(group_size);
    if (plan_.method == ScanMethod::look_back) {
        const auto board = context_.scratch<cl_ulong>(
            "clarion scan board", (entries_before_tiles(group_size) + tiles) * plan_.sum.size / 4);
        board.fill(0);
        scan.submit(range, input, output, first, count, exclusive_, board, carries_, round_);
        return;
    }
    const Argument tile_sums = sums("clarion scan tiles", tiles);
    program.kernel("sum_tiles").submit(range, input, first, count, tile_sums);
    program.kernel("scan_tile_sums")
        .submit(Range{group_size}.in_groups_of(group_size), tile_sums, tiles, carries_, round_);
    scan.submit(range, input, output, first, count, exclusive_, tile_sums);
}

}  // namespace clarion::detail
