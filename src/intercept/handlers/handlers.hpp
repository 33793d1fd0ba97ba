#pragma once

// What keeps the mirror true beyond the work that dispatch() does for all calls. functions.def says which
// call gets which.

#include "intercept/call.hpp"

namespace clarion::intercept {

inline void pass_on(Call& call) {
    call.forward();
}

// lifetimes.cpp
void get_devices(Call& call);
void create_sub_devices(Call& call);
void create_context(Call& call);
void create_queue(Call& call);
void create_image(Call& call);
void create_kernels_in_program(Call& call);
void clone_kernel(Call& call);
void retain_object(Call& call);
void release_object(Call& call);

/// Registers the handle that the call returned, unless that is done. Null where there is none.
std::shared_ptr<Object> mirror_result(Call& call, std::vector<std::shared_ptr<Object>> parents = {});

// extension_functions.cpp
void get_extension_function(Call& call);

// events.cpp
void create_user_event(Call& call);
void set_user_event_status(Call& call);
void release_event(Call& call);
void set_event_callback(Call& call);
void wait_for_device(Call& call);

/// Gives the tools host_waited(), unless this thread is in a callback.
void announce_wait();

// programs.cpp
void create_program_with_source(Call& call);
void create_program_with_binary(Call& call);
void create_program_without_source(Call& call);
void build_program(Call& call);
void link_program(Call& call);

// arguments.cpp
void set_kernel_argument(Call& call);
void set_kernel_svm_argument(Call& call);
void set_kernel_exec_info(Call& call);

// memory.cpp
void map_memory(Call& call);
void unmap_memory(Call& call);
void allocate_svm(Call& call);
void free_svm(Call& call);

}  // namespace clarion::intercept
