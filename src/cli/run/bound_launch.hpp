#pragma once

#include "cli/run/device_array.hpp"
#include "cli/run/launch_request.hpp"
#include "cli/run/sizes.hpp"
#include "runtime/program/signature.hpp"

namespace clarion::cli {

/// A kernel with its range and its arguments on the device, to run any number of times.
class BoundLaunch {
public:
    /// A buffer or an image.
    struct Operand {
        std::string name;
        const ArgumentWord* word;
        std::unique_ptr<DeviceArray> array;
        bool is_written;
        bool holds_structs;
        const Expectation* expectation = nullptr;

        /// Downloads it. A struct's fields are not known, so its bytes get no tolerance.
        [[nodiscard]] Comparison compared_with(const io::Array& wanted, const Tolerance& tolerance) const;
    };

    /// A mistake throws a UsageError that shows the signature. The request must outlive this.
    BoundLaunch(const Context& context, const Program& program, const LaunchRequest& request,
                const LaunchSettings& settings);

    /// Launches once, on the values that the arguments started with, and gives the kernel's time.
    Milliseconds run();

    /// Throws an Error if the last run wrote just past the end of a buffer.
    void check_margins() const;

    [[nodiscard]] const std::vector<Operand>& operands() const { return operands_; }

    /// Those that are saved or expected; with none such, all that the kernel may write.
    [[nodiscard]] std::vector<const Operand*> results() const;

private:
    [[nodiscard]] const detail::Signature& signature() const { return signature_; }
    void settle_range(const std::string& local);
    void bind(std::size_t index);
    void bind_value(std::size_t index);
    void bind_local(std::size_t index);
    void bind_array(std::size_t index);
    void bind_expectations();
    [[nodiscard]] io::ArrayLayout fresh_layout(std::size_t index) const;
    [[nodiscard]] const io::Array& checked_array(std::size_t index) const;
    [[noreturn]] void refuse(std::size_t index, const std::string& got, const std::string& cure) const;
    [[noreturn]] void rethrow_as_usage(const Error& error) const;

    Context context_;
    Kernel kernel_;
    detail::Signature signature_{kernel_.name(), {kernel_.parameters().begin(), kernel_.parameters().end()}};
    const LaunchRequest& request_;
    Macros macros_;
    Sizes items_;
    Sizes group_;
    std::optional<Range> range_;
    std::vector<const ArgumentWord*> words_;
    std::vector<Argument> arguments_;
    std::vector<std::shared_ptr<const void>> values_;  // What those point to, besides operands and words.
    std::vector<Operand> operands_;
    bool has_run_ = false;
};

/// The middle one, or the mean of the middle two.
Milliseconds median_of(std::vector<Milliseconds> times);

}  // namespace clarion::cli
