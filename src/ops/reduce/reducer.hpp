#pragma once

#include <clarion/reduce.hpp>

#include "ops/common/group_limit.hpp"
#include "ops/expression/inputs.hpp"
#include "ops/reduce/plan.hpp"

namespace clarion::detail {

/// No State of the kernels has more bytes.
inline constexpr std::size_t reduce_state_size = 16;

/// A call of launch_reduce(), once it has been checked.
struct ReduceCall {
    /// `length` is that of the first input that is an array, and `output_size` is in bytes.
    ReduceCall(std::string_view expression, const ReduceOptions& options, std::size_t input_count,
               std::optional<std::size_t> length, std::size_t output_size);

    ExpressionCall call;
    Reduction op;
    DType value;  ///< What the expression's value is converted to.
    DType result;
    KernelShape kernel_shape;
    ReduceExtents extents;
};

/// Elements that follow one another in the inputs, with the place for what comes of them.
struct ReducePiece {
    ReduceExtents extents;
    std::size_t origin = 0;          ///< The index of the first element in the whole arrays.
    std::size_t first_position = 0;  ///< That of the first row along the whole axis.
    // Each of these may be empty.
    Buffer<std::byte> results{};
    Buffer<std::byte> states{};   ///< In place of results, where more rows will follow.
    Buffer<std::byte> earlier{};  ///< What the rows before these left in `states`.
};

/// With `last_group`, the GPU's kernel merges the parts of a single result without a further launch. That
/// needs a fence that holds between groups, which OpenCL 1.2 does not promise.
enum class ReduceMethod { cpu, gpu, last_group };

ReduceMethod reduce_method(const Device& device, KernelShape shape);

/// The kernel of one call. It has passed its self-test.
class Reducer {
public:
    /// `inputs` are from checked_inputs(); only their kinds and types count.
    Reducer(const Context& context, const ReduceCall& call, std::span<const Argument> inputs)
        : Reducer(context, call, inputs, reduce_method(context.device(), call.kernel_shape)) {}
    Reducer(const Context& context, const ReduceCall& call, std::span<const Argument> inputs,
            ReduceMethod method);

    /// Queues the passes over one piece.
    void run(const ReducePiece& piece, std::span<const Argument> inputs) const {
        run(piece, inputs, ReducePass::Source::expression, limits_);
    }

private:
    void run(const ReducePiece& piece, std::span<const Argument> inputs, ReducePass::Source source,
             const ReduceLimits& limits) const;

    // In self_test.cpp.
    void test_extents(const ReduceExtents& extents, std::span<const Argument> inputs) const;
    template <class Float>
    void test_floating(std::span<const Argument> inputs) const;
    void self_test(std::span<const Argument> inputs) const;

    const Context& context_;
    const ReduceCall& call_;
    SizedKernel kernel_;
    ReduceLimits limits_;
    Buffer<cl_uint> tickets_;  // Empty but for `last_group`.
};

}  // namespace clarion::detail
