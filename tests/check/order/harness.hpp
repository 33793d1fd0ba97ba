#pragma once

// The test executable runs itself under `clarion check`, and there plays each case twice: mended, which must
// be silent, and then faulty.

#include "intercept/driver.hpp"

#include <deque>
#include <functional>
#include <optional>

#include "check/support/checked_run.hpp"

namespace clarion::test::order {

using Events = std::vector<cl_event>;

/// What a case works with. All of it is finished and released afterwards.
class Stage {
public:
    static constexpr std::size_t ints = 1024;  ///< In a buffer; an image has as many pixels, 32 to a row.

    Stage() = default;
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage();

    cl_command_queue queue();
    cl_command_queue out_of_order_queue();  ///< Throws Unsupported, as do those for images and SVM.

    cl_mem buffer(std::size_t count = ints);
    cl_mem sub_buffer(cl_mem parent, std::size_t first, std::size_t count);
    cl_mem image(cl_mem buffer = nullptr);  ///< One on a buffer has a single row.
    int* svm();
    cl_event user_event();

    /// One of those at the top of harness.cpp.
    template <class... Arguments>
    cl_kernel kernel(const char* name, const Arguments&... arguments) {
        cl_kernel made = new_kernel(name);
        cl_uint index = 0;
        (set(made, index++, arguments), ...);
        return made;
    }

    static void set(cl_kernel kernel, cl_uint index, int value);
    static void set(cl_kernel kernel, cl_uint index, cl_mem memory);
    static void set(cl_kernel kernel, cl_uint index, int* svm);

    // None of these blocks. They count in ints.
    cl_event launch(cl_command_queue queue, cl_kernel kernel, std::size_t items = ints,
                    const Events& after = {}, std::size_t offset = 0);
    cl_event write(cl_command_queue queue, cl_mem buffer, std::size_t first = 0, std::size_t count = ints,
                   const Events& after = {});
    cl_event read(cl_command_queue queue, cl_mem buffer, std::size_t first = 0, std::size_t count = ints,
                  const Events& after = {});
    cl_event marker(cl_command_queue queue, const Events& after = {});
    cl_event barrier(cl_command_queue queue, const Events& after = {});

    /// These two last as long as the stage.
    int* host_memory(std::size_t count = ints);
    cl_event* new_event() { return &events_.emplace_back(); }

private:
    cl_kernel new_kernel(const char* name);
    cl_command_queue new_queue(cl_command_queue_properties properties);
    cl_mem keep(cl_mem memory);

    std::vector<cl_command_queue> queues_;
    std::deque<cl_event> events_;
    std::deque<std::vector<int>> host_;
    std::vector<std::function<void()>> releases_;
};

struct Unsupported {};

void require(cl_int status);
bool has_queues_with(cl_command_queue_properties properties);

struct Expected {
    std::string kind;
    std::vector<std::string> parts;  ///< Of its message and the roles of its places.
};

bool add_case(const char* suite, const char* name, Expected expected, void (*play)(Stage&, bool faulty));

#define ORDER_CASE(suite, name, kind, ...)                                                        \
    void suite##name(Stage& stage, bool faulty);                                                  \
    const bool suite##name##_added = add_case(#suite, #name, {kind, {__VA_ARGS__}}, suite##name); \
    void suite##name(Stage& stage, bool faulty)

/// In a test of its own: plays there under the checker, and here gives the result.
std::optional<CheckedRun> play_alone(const std::function<void()>& play);

}  // namespace clarion::test::order
