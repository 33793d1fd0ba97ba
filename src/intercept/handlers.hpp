#pragma once

// What calls need beyond the work that intercept() does for all. routes.cpp says which call gets which.

#include "intercept/call.hpp"

namespace clarion::intercept {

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
void release_queue(Call& call);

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

/// False where waiting for a new command could hang: behind an unset user event, or while a callback, which
/// may want a lock that the caller holds, has yet to end.
bool may_wait_for_device();

bool is_any_user_event_unset();

/// For an event in a wait list. The program need not flush that event's queue until it waits, but the checker
/// may wait earlier.
void flush_queue_of(const Event& event, const Object* waiting);

/// Tells the twins that the program may have waited.
void after_waiting();

// programs.cpp
void create_program_with_source(Call& call);
void create_program_with_binary(Call& call);
void create_program_without_source(Call& call);
void build_program(Call& call);
void link_program(Call& call);
void get_program_info(Call& call);

// arguments.cpp
void set_kernel_argument(Call& call);
void set_kernel_svm_argument(Call& call);
void set_kernel_exec_info(Call& call);

// launch.cpp
void launch_kernel(Call& call);

// transfers.cpp
void transfer(Call& call);
void create_sub_buffer(Call& call);
void map_memory(Call& call);
void unmap_memory(Call& call);

// writes.cpp
void create_buffer(Call& call);
void launch_native_kernel(Call& call);

// svm.cpp
void allocate_svm(Call& call);
void free_svm(Call& call);
void enqueue_svm_free(Call& call);
void transfer_svm(Call& call);

}  // namespace clarion::intercept
