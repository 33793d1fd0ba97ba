#include "tools/profile/queues.hpp"

#include "intercept/waiting.hpp"
#include "tools/profile/backlog.hpp"

namespace clarion::tools::profile {

using namespace intercept;

namespace {

using PropertyList = std::vector<cl_queue_properties>;

/// The state of a queue whose program asked for no profiling.
struct Unasked {
    PropertyList list;                       ///< As the program gave it, with its final zero.
    std::atomic<bool> has_no_times = false;  ///< The driver has said so once.
};

bool creates_queue(const Call& call) {
    return call.function.api == Api::clCreateCommandQueue ||
           call.function.api == Api::clCreateCommandQueueWithProperties;
}

PropertyList list_of(const Call& call) {
    if (call.function.api == Api::clCreateCommandQueue || call.get(Param::properties) == 0) return {};
    const auto* first = call.get<const cl_queue_properties*>(Param::properties);
    const auto* last = first;
    while (*last != 0) last += 2;
    return {first, last + 1};
}

/// Where the bits are, or else the list's size.
std::size_t place_of_bits(const PropertyList& list) {
    for (std::size_t name = 0; name + 1 < list.size(); name += 2) {
        if (list[name] == CL_QUEUE_PROPERTIES) return name + 1;
    }
    return list.size();
}

/// A queue on the device takes no commands from the host.
bool lacks_profiling(const Call& call) {
    const PropertyList list = list_of(call);
    const std::size_t place = place_of_bits(list);
    const Word bits = call.function.api == Api::clCreateCommandQueue ? call.get(Param::properties)
                      : place < list.size()                          ? list[place]
                                                                     : 0;
    return (bits & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE)) == 0;
}

void turn_profiling_on(Call& call) {
    if (call.function.api == Api::clCreateCommandQueue)
        return call.substitute(Param::properties, call.get(Param::properties) | CL_QUEUE_PROFILING_ENABLE);
    thread_local PropertyList list;
    list = list_of(call);
    if (list.empty()) list.push_back(0);
    if (place_of_bits(list) == list.size()) list.insert(list.begin(), {CL_QUEUE_PROPERTIES, 0});
    list[place_of_bits(list)] |= CL_QUEUE_PROFILING_ENABLE;
    call.substitute(Param::properties, list.data());
}

/// Drivers differ in what they say of a queue without profiling: Rusticl gives its events a time of 0, where
/// the specification has an error. So the query goes to a queue that is made as the program asked, or to a
/// marker in it.
void ask_an_unprofiled_queue(Call& call, const Queue& queue, Unasked& unasked) {
    const Word name = call.get(Param::param_name);
    const bool asks_time = call.has(Param::event) && name >= CL_PROFILING_COMMAND_QUEUED &&
                           name <= CL_PROFILING_COMMAND_END &&
                           call.get(Param::param_value_size) >= sizeof(cl_ulong);
    if (asks_time && unasked.has_no_times) return call.end_with(CL_PROFILING_INFO_NOT_AVAILABLE);
    // The marker could not be waited for on a driver's own thread.
    if (call.has(Param::event) && is_in_callback()) return call.end_with(CL_PROFILING_INFO_NOT_AVAILABLE);
    cl_command_queue plain =
        unasked.list.empty()
            ? driver.clCreateCommandQueue(queue.context, queue.device,
                                          queue.properties & ~cl_bitfield{CL_QUEUE_PROFILING_ENABLE}, nullptr)
            : driver.clCreateCommandQueueWithProperties(queue.context, queue.device, unasked.list.data(),
                                                        nullptr);
    if (plain == nullptr) return;
    cl_event marker = nullptr;
    if (call.has(Param::command_queue)) {
        call.substitute(Param::command_queue, plain);
    } else if (driver.clEnqueueMarker(plain, &marker) == CL_SUCCESS) {
        driver.clFinish(plain);
        call.substitute(Param::event, marker);
    }
    call.forward();
    if (asks_time && call.status == CL_PROFILING_INFO_NOT_AVAILABLE) unasked.has_no_times = true;
    if (marker != nullptr) driver.clReleaseEvent(marker);
    driver.clReleaseCommandQueue(plain);
}

/// The queue of which a call could tell that it is profiled; null for any other call.
const Queue* queue_asked_about(const Call& call) {
    if (!call.objects[0]) return nullptr;
    if (call.function.api == Api::clGetEventProfilingInfo)
        return call.object<Event>(Param::event)->queue.get();
    if (call.function.api != Api::clGetCommandQueueInfo) return nullptr;
    const Word name = call.get(Param::param_name);
    return name == CL_QUEUE_PROPERTIES || name == CL_QUEUE_PROPERTIES_ARRAY
               ? call.object<Queue>(Param::command_queue)
               : nullptr;
}

void hide_own_reference(Call& call) {
    if (!call.objects[0] || call.get(Param::param_name) != CL_EVENT_REFERENCE_COUNT) return;
    const auto* held = call.objects[0]->find_state<backlog::Held>();
    auto* count = call.get<cl_uint*>(Param::param_value);
    if (held != nullptr && held->is_held && call.forward() && count != nullptr && *count > 1) --*count;
}

class QueueProfiling final : public Tool {
    void before_call(Call& call) override {
        if (creates_queue(call) && lacks_profiling(call)) turn_profiling_on(call);
        const Queue* queue = queue_asked_about(call);
        if (Unasked* unasked = queue != nullptr ? queue->find_state<Unasked>() : nullptr)
            ask_an_unprofiled_queue(call, *queue, *unasked);
        if (call.function.api == Api::clGetEventInfo) hide_own_reference(call);
    }

    void object_created(Call& call, Object& object) override {
        if (creates_queue(call) && lacks_profiling(call)) object.state<Unasked>().list = list_of(call);
    }
};

}  // namespace

std::unique_ptr<Tool> make_queue_profiling() {
    return std::make_unique<QueueProfiling>();
}

}  // namespace clarion::tools::profile
