#pragma once

#include <clarion/kernel.hpp>

#include <exception>

#include "io/array/array_file.hpp"

namespace clarion::cli {

inline constexpr std::string_view argument_syntax =
    "ARGs follow the kernel's parameters, or name them as NAME=ARG:\n"
    "  2.5  -3  0xff  1,2,3,4   A number or a vector, of the parameter's type\n"
    "  FILE                     A buffer from a .npy file or an image\n"
    "  out:FILE[:SHAPE]         Zeros, saved after the launch; the FILE - prints them\n"
    "  inout:FILE[:RESULT]      A buffer from FILE, saved to RESULT or back to FILE\n"
    "  zeros[:SHAPE]            Zeros that are not saved\n"
    "  local:COUNT              Local memory; local:group is an element for each work-item\n"
    "  null                     A null pointer\n"
    "A SHAPE is ROWS,COLUMNS,... as in NumPy, or the name of a parameter that has a file. The default is\n"
    "an element for each work-item.\n";

/// One ARG of `clarion run`, as far as it can be understood without the kernel.
struct ArgumentWord {
    enum class Role { numbers, input, in_out, output, zeros, local, null };

    /// Reads the file that the word names. It does not start a driver.
    explicit ArgumentWord(const std::string& word);

    /// What `source` holds. Only now does a failure to read it count: the word may not have meant a file.
    [[nodiscard]] std::shared_ptr<const io::StoredArray> array() const;

    [[nodiscard]] bool has_file() const { return role == Role::input || role == Role::in_out; }
    [[nodiscard]] bool is_saved() const { return role == Role::output || role == Role::in_out; }
    [[nodiscard]] bool is_printed() const { return destination == "-"; }

    std::string name;  ///< Of the parameter; empty where the word's place says which.
    std::string text;  ///< After the name.
    Role role = Role::input;
    std::vector<PlainNumber> numbers;
    std::filesystem::path source;
    std::filesystem::path destination;
    std::string shape;  ///< Or the count of local elements.

private:
    std::shared_ptr<const io::StoredArray> array_;
    std::exception_ptr failure_;
};

/// Splits NAME=REST. The name is empty if there is none, or if the whole word is the name of a file.
std::pair<std::string, std::string> split_name(const std::string& word);

/// The word for each parameter. Throws a UsageError unless there is exactly one.
std::vector<const ArgumentWord*> match_parameters(const Kernel& kernel,
                                                  const std::vector<ArgumentWord>& words);

/// Throws a UsageError if there is no such parameter.
std::size_t parameter_index(const Kernel& kernel, const std::string& name);

}  // namespace clarion::cli
