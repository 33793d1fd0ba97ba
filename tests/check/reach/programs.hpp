#pragma once

#include <string>

#include "check/drivers/small_programs.hpp"

namespace small_programs {

/// The words after the program's name.
inline std::vector<std::string> words;

inline bool is_faulty() {
    return !words.empty() && words[0] == "faulty";
}

void cached_binary();
void command_buffer_faults();
void command_buffer_on_two_queues();
void command_buffer_polled();
void command_buffer_race();
void command_buffer_states();
void command_buffer_transfers();
void command_buffer_unwritten();
void command_buffer_with_svm();
void mutable_command_buffer();
void random_command_buffers();
void usm_blocking_free();
void usm_faults();
void usm_race();
void usm_short_host_block();

}  // namespace small_programs
