#include <fmt/format.h>

#include <array>

#include "check/memory_model/litmus.hpp"

namespace clarion::test::litmus {

namespace {

const char* name_of(Scope scope) {
    return std::array{"memory_scope_sub_group", "memory_scope_work_group", "memory_scope_device"}.at(
        static_cast<int>(scope));
}

std::string order_and_scope(const Statement& statement) {
    constexpr std::array orders{"relaxed", "acquire", "release", "acq_rel", "seq_cst"};
    return fmt::format("memory_order_{}, {}", orders.at(static_cast<int>(statement.order)),
                       name_of(statement.scope));
}

const char* flags_of(const Statement& fence) {
    return std::array{"0", "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE",
                      "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE"}
        .at(fence.spaces);
}

/// Global counters and flags lie in `script`, which starts as zeros.
std::string pointer_to(const Statement& access, const char* type, int element_size) {
    const bool is_local = access.spaces == in_local;
    const char* array = is_local ? "tile" : access.cell < data_cells ? "other" : "script";
    return fmt::format("({} {}*){} + {}", is_local ? "local" : "global", type, array,
                       (access.cell * 8 + access.offset) / element_size);
}

std::string plain_access(const Statement& access) {
    const std::string place =
        access.size == 1 ? pointer_to(access, "uchar", 1) : pointer_to(access, "int", 4);
    const int value = access.size == 1 ? access.value : access.value * 0x01010101;
    if (access.size == 8) {
        return access.writes() ? fmt::format("vstore2((int2)({:#x}), 0, {})", value, place)
                               : fmt::format("vload2(0, {}).y", place);
    }
    return access.writes() ? fmt::format("*({}) = {:#x}", place, value) : fmt::format("*({})", place);
}

std::string in_opencl_1_2(const Statement& statement) {
    const std::string place = pointer_to(statement, "volatile int", 4);
    switch (statement.action) {
        case Action::load: return fmt::format("*({})", place);
        case Action::store: return fmt::format("atomic_xchg({}, 1)", place);
        case Action::increment: return fmt::format("atomic_inc({})", place);
        case Action::fence:
            return fmt::format("{}mem_fence({})",
                               statement.order == Order::acquire   ? "read_"
                               : statement.order == Order::release ? "write_"
                                                                   : "",
                               flags_of(statement));
        default: return fmt::format("barrier({})", flags_of(statement));
    }
}

std::string in_c11(const Statement& statement) {
    const std::string place = pointer_to(statement, "atomic_int", 4);
    const std::string how = order_and_scope(statement);
    switch (statement.action) {
        case Action::init: return fmt::format("atomic_init({}, {:#x})", place, statement.value * 0x01010101);
        case Action::load: return fmt::format("atomic_load_explicit({}, {})", place, how);
        case Action::store: return fmt::format("atomic_store_explicit({}, 1, {})", place, how);
        case Action::increment: return fmt::format("atomic_fetch_add_explicit({}, 1, {})", place, how);
        case Action::fence: return fmt::format("atomic_work_item_fence({}, {})", flags_of(statement), how);
        case Action::sub_group_barrier: return fmt::format("sub_group_barrier({})", flags_of(statement));
        default:
            return fmt::format("work_group_barrier({}, {})", flags_of(statement), name_of(statement.scope));
    }
}

std::string line_of(const Statement& statement, std::size_t index, const Dialect& dialect) {
    std::string text = statement.action <= Action::write ? plain_access(statement)
                       : dialect.has_c11                 ? in_c11(statement)
                                                         : in_opencl_1_2(statement);
    if (statement.is_barrier()) return text;
    if (statement.is_logged()) {
        text = fmt::format("out[{}] = seen = {}", index, text);
    } else if (statement.is_access() && !statement.writes()) {
        text = "sum += " + text;
    }
    return fmt::format("if (id == {}{}) {}", fmt::join(statement.items, " || id == "),
                       statement.condition >= 0 ? " && seen > 0" : "", text);
}

}  // namespace

std::string source_of(const Kernel& kernel, const std::string& name, const Dialect& dialect) {
    std::string text = fmt::format(
        "{0}kernel void {1}(global int* out, global int* other, global int* script) {{\n"
        "    local int tile[{2} + {3}];\n"
        "    const int id = get_global_id(0);\n"
        "    uint seen = 0, sum = 0;\n"
        "    tile[{2} + get_local_id(0)] = 0;\n"
        "    barrier(CLK_LOCAL_MEM_FENCE);\n\n",
        dialect.has_sub_groups ? "__attribute__((intel_reqd_sub_group_size(8))) " : "", name, 2 * data_cells,
        group_size);
    for (std::size_t index = 0; index < kernel.statements.size(); ++index)
        text += fmt::format("    {};  // {}\n", line_of(kernel.statements[index], index, dialect), index);
    text += "    int role = -1;\n";
    for (std::size_t role = 0; role < kernel.cast.size(); ++role)
        text += fmt::format("    if (id == {}) role = {};\n", kernel.cast[role], role);
    return text + fmt::format("    if (role >= 0) out[{} + role] = {}, out[{} + role] = sum;\n}}\n",
                              sub_groups_in_log, dialect.has_sub_groups ? "get_sub_group_id()" : "0",
                              sums_in_log);
}

}  // namespace clarion::test::litmus
