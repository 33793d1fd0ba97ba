// The three stages of Shepard interpolation behind signatures over Khronos' C++ classes, for a program that
// keeps its own context, queue and buffers.

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <clarion/clarion.hpp>

#include <iostream>
#include <vector>

using Real = float;  // Or double.

namespace {

/// Clarion's view of the caller's queue and program.
struct Adopted {
    clarion::Context context;
    clarion::IdwStages<Real> stages;

    Adopted(const cl::CommandQueue& queue, const cl::Program& program)
        : context(clarion::Context::adopt(queue())), stages(context.adopt_program(program())) {}

    clarion::Buffer<Real> operator()(const cl::Buffer& buffer) const {
        return context.adopt_buffer<Real>(buffer());
    }
};

}  // namespace

/// The program that the three functions take.
cl::Program buildProgram(const cl::CommandQueue& queue) {
    const clarion::IdwStages<Real> stages(clarion::Context::adopt(queue()));
    return cl::Program(stages.program().handle(), /*retainObject=*/true);
}

/// distances[grid * nPoints + point]
void computeDistances(const cl::CommandQueue& queue, const cl::Program& program, std::size_t DIM,
                      std::size_t nPoints, const cl::Buffer& knownCoords, std::size_t nGrids,
                      const cl::Buffer& gridCoords, const cl::Buffer& distances) {
    const Adopted adopted(queue, program);
    adopted.stages.distances({nGrids, nPoints}, DIM, adopted(knownCoords), adopted(gridCoords),
                             adopted(distances));
}

/// The weights overwrite `distances`. A `weightSum` of 0 marks an exact hit.
void computeWeights(const cl::CommandQueue& queue, const cl::Program& program, std::size_t nGrids,
                    std::size_t nPoints, const cl::Buffer& distances, const cl::Buffer& weightSum,
                    double p = 2) {
    const Adopted adopted(queue, program);
    adopted.stages.weights({nGrids, nPoints}, adopted(distances), adopted(weightSum), p);
}

/// gridValues[grid * nValues + value]
void computeInterpolation(const cl::CommandQueue& queue, const cl::Program& program, std::size_t nValues,
                          std::size_t nGrids, std::size_t nPoints, const cl::Buffer& distances,
                          const cl::Buffer& weightSum, const cl::Buffer& knownValues,
                          const cl::Buffer& gridValues) {
    const Adopted adopted(queue, program);
    adopted.stages.interpolate({nGrids, nPoints}, nValues, adopted(distances), adopted(weightSum),
                               adopted(knownValues), adopted(gridValues));
}

int main() try {
    const cl::Device device(clarion::default_device().handle, /*retainObject=*/true);
    const cl::Context context(device);
    const cl::CommandQueue queue(context, device);
    const cl::Program program = buildProgram(queue);

    const auto allocate = [&](std::size_t count) {
        return cl::Buffer(context, CL_MEM_READ_WRITE, count * sizeof(Real));
    };
    const auto upload = [&](std::vector<Real> numbers) {
        return cl::Buffer(queue, numbers.begin(), numbers.end(), /*readOnly=*/true);
    };
    const auto download = [&](const cl::Buffer& buffer, std::size_t count) {
        std::vector<Real> numbers(count);
        cl::copy(queue, buffer, numbers.begin(), numbers.end());
        return numbers;
    };

    // The first target lies 1, 2 and 2 from the samples; the second lies on the last of them.
    const std::size_t nPoints = 3;
    const std::size_t nGrids = 2;
    const std::size_t nValues = 2;
    const cl::Buffer knownCoords = upload({1, 0, 0, 0, 2, 0, 0, 0, 2});
    const cl::Buffer knownValues = upload({3, 30, 4, 60, 8, 120});
    const cl::Buffer gridCoords = upload({0, 0, 0, 0, 0, 2});
    const cl::Buffer distances = allocate(nGrids * nPoints);
    const cl::Buffer weightSum = allocate(nGrids);
    const cl::Buffer gridValues = allocate(nGrids * nValues);

    computeDistances(queue, program, 3, nPoints, knownCoords, nGrids, gridCoords, distances);
    computeWeights(queue, program, nGrids, nPoints, distances, weightSum);
    computeInterpolation(queue, program, nValues, nGrids, nPoints, distances, weightSum, knownValues,
                         gridValues);

    const clarion::Tolerance tolerance{.relative = 1e-6};
    clarion::validate(download(distances, nGrids * nPoints), std::vector{1.0, 0.25, 0.25, 0.0, 0.0, 1.0},
                      tolerance);
    clarion::validate(download(weightSum, nGrids), std::vector{1.5, 0.0}, tolerance);
    clarion::validate(download(gridValues, nGrids * nValues), std::vector{4.0, 50.0, 8.0, 120.0}, tolerance);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
