// check_reach_programs NAME [WORD...]

#include "check/reach/programs.hpp"

int main(int argc, char** argv) {
    using namespace small_programs;
    if (argc < 2) return 2;
    words.assign(argv + 2, argv + argc);
    return run({{"cached-binary", cached_binary},
                {"command-buffer-faults", command_buffer_faults},
                {"command-buffer-on-two-queues", command_buffer_on_two_queues},
                {"command-buffer-polled", command_buffer_polled},
                {"command-buffer-race", command_buffer_race},
                {"command-buffer-states", command_buffer_states},
                {"command-buffer-transfers", command_buffer_transfers},
                {"command-buffer-unwritten", command_buffer_unwritten},
                {"command-buffer-with-svm", command_buffer_with_svm},
                {"mutable-command-buffer", mutable_command_buffer},
                {"random-command-buffers", random_command_buffers},
                {"usm-blocking-free", usm_blocking_free},
                {"usm-faults", usm_faults},
                {"usm-race", usm_race},
                {"usm-short-host-block", usm_short_host_block}},
               argv[1]);
}
