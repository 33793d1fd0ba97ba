#pragma once

#include <clarion/context.hpp>

#include <concepts>
#include <cstddef>

namespace clarion {

/// The size of the matrix that IdwStages works through: a row for each target, a column for each sample.
struct IdwMatrixSize {
    std::size_t targets = 0;
    std::size_t samples = 0;
};

/// Shepard interpolation as its three textbook stages, on device buffers of float or double, for code that
/// wants the distances or the weights. idw() is faster, more exact, and needs no matrix.
///
/// Every buffer holds one sample or target after another. One that is too short throws an ArgumentError.
/// A stage is queued and does not wait.
template <std::floating_point Real>
class IdwStages {
public:
    /// Builds the three kernels.
    explicit IdwStages(const Context& context);

    /// Runs the kernels of a program() from earlier, such as one back from Context::adopt_program().
    explicit IdwStages(Program program);

    /// The program that holds the kernels.
    [[nodiscard]] const Program& program() const noexcept { return program_; }

    /// Fills `matrix` with the distance from each target to each sample, in 2 or 3 dimensions.
    Event distances(IdwMatrixSize size, std::size_t dimensions, const Buffer<Real>& sample_coordinates,
                    const Buffer<Real>& target_coordinates, const Buffer<Real>& matrix) const;

    /// Replaces each distance in `matrix` by (the row's least distance / distance)^power, and sums each row.
    /// A sum of 0 marks an exact hit: that row has 1 for each sample at the target and 0 for the others.
    Event weights(IdwMatrixSize size, const Buffer<Real>& matrix, const Buffer<Real>& weight_sums,
                  double power = 2) const;

    /// Gives each target the weighted mean of each of the samples' `columns` values. None may be missing.
    Event interpolate(IdwMatrixSize size, std::size_t columns, const Buffer<Real>& matrix,
                      const Buffer<Real>& weight_sums, const Buffer<Real>& sample_values,
                      const Buffer<Real>& target_values) const;

private:
    Program program_;
    Kernel distances_;
    Kernel weights_;
    Kernel interpolate_;
};

extern template class IdwStages<float>;
extern template class IdwStages<double>;

}  // namespace clarion
