#pragma once

#include <optional>
#include <vector>

namespace clarion::replay {

/// A coordinate for each thing that is tuned, from 0 to about 1.
using Position = std::vector<double>;

/// A Gaussian process over the candidates that were tried, which guesses at the others.
class Surrogate {
public:
    struct Sample {
        Position position;
        std::optional<double> time;  ///< None if it failed.
    };

    explicit Surrogate(std::vector<Sample> samples);

    /// The expected improvement on the best so far, times the chance of not failing.
    [[nodiscard]] double promise(const Position& position) const;

private:
    /// Solves L x = b, with as many rows of L as there are values.
    [[nodiscard]] std::vector<double> whitened(std::vector<double> values) const;
    [[nodiscard]] std::vector<double> covariances(const Position& position) const;

    std::vector<Position> positions_;          // The quickest first, and failures last.
    std::vector<std::vector<double>> factor_;  // L, the Cholesky factor of their covariance.
    std::vector<double> scores_;               // Whitened, of those that did not fail.
    std::vector<double> failures_;             // Whitened, of 0 or 1 for each.
    double best_score_ = 0;
    double variance_ = 1;
};

}  // namespace clarion::replay
