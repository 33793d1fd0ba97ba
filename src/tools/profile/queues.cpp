#include "tools/profile/queues.hpp"

#include "intercept/query.hpp"

namespace clarion::tools::profile {

using namespace intercept;

namespace {

using PropertyList = std::vector<cl_queue_properties>;

/// The state of a queue whose program asked for no profiling.
struct Unasked {
    PropertyList list;  ///< As the program gave it, with its final zero.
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

void answer_as_unprofiled(Call& call, const Queue& queue, const Unasked& unasked) {
    const auto reply = [&call](const void* value, std::size_t size) {
        call.end_with(answer(value, size, call.get(Param::param_value_size),
                             call.get<void*>(Param::param_value),
                             call.get<std::size_t*>(Param::param_value_size_ret)));
    };
    const auto name = call.get<cl_command_queue_info>(Param::param_name);
    if (name == CL_QUEUE_PROPERTIES) {
        const cl_command_queue_properties bits = queue.properties & ~cl_bitfield{CL_QUEUE_PROFILING_ENABLE};
        reply(&bits, sizeof bits);
    } else if (name == CL_QUEUE_PROPERTIES_ARRAY &&
               !ask_list<cl_queue_properties>(driver.clGetCommandQueueInfo,
                                              static_cast<cl_command_queue>(queue.handle), name)
                    .empty()) {
        reply(unasked.list.data(), std::span(unasked.list).size_bytes());
    }
}

/// The specification has the query fail, but Rusticl gives 0. So the driver answers, for a marker of our own.
void ask_of_an_unprofiled_event(Call& call, const Queue& queue) {
    cl_command_queue plain = driver.clCreateCommandQueue(queue.context, queue.device, 0, nullptr);
    cl_event marker = nullptr;
    if (plain == nullptr) return;
    if (driver.clEnqueueMarker(plain, &marker) == CL_SUCCESS) {
        driver.clFinish(plain);
        call.substitute(Param::event, marker);
        call.forward();
        driver.clReleaseEvent(marker);
    }
    driver.clReleaseCommandQueue(plain);
}

class QueueProfiling final : public Tool {
    void before_call(Call& call) override {
        if (creates_queue(call)) {
            if (lacks_profiling(call)) turn_profiling_on(call);
        } else if (call.function.api == Api::clGetCommandQueueInfo && call.objects[0]) {
            if (const auto* unasked = call.objects[0]->find_state<Unasked>())
                answer_as_unprofiled(call, *call.object<Queue>(Param::command_queue), *unasked);
        } else if (call.function.api == Api::clGetEventProfilingInfo && call.objects[0]) {
            const auto& queue = call.object<Event>(Param::event)->queue;
            if (queue && queue->find_state<Unasked>() != nullptr) ask_of_an_unprofiled_event(call, *queue);
        }
    }

    void object_created(Call& call, Object& object) override {
        if (creates_queue(call) && lacks_profiling(call)) object.state<Unasked>(Unasked{list_of(call)});
    }
};

}  // namespace

std::unique_ptr<Tool> make_queue_profiling() {
    return std::make_unique<QueueProfiling>();
}

}  // namespace clarion::tools::profile
