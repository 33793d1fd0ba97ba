#include "checks/host_memory/symbols.hpp"

#include <link.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <vector>

#include "channel/loaded_module.hpp"

namespace clarion::checks::host_memory {

namespace {

/// Sorted by offset. None overlap.
using Variables = std::vector<Variable>;

/// Empty unless the file has them all.
template <class T>
std::vector<T> read_array(std::ifstream& file, std::size_t offset, std::size_t count) {
    const auto length = static_cast<std::size_t>(file.seekg(0, std::ios::end).tellg());
    if (!file || offset > length || count > (length - offset) / sizeof(T)) return {};
    std::vector<T> items(count);
    file.seekg(static_cast<std::streamoff>(offset))
        .read(reinterpret_cast<char*>(items.data()), static_cast<std::streamsize>(count * sizeof(T)));
    return file ? items : std::vector<T>{};
}

/// A library may be rebuilt while it is loaded. Its first bytes hold its layout and its build ID.
bool is_loaded_from(std::ifstream& file, const void* address) {
    const auto start = read_array<char>(file, 0, 1024);
    Dl_info loaded{};
    return !start.empty() && dladdr(address, &loaded) != 0 &&
           std::equal(start.begin(), start.end(), static_cast<const char*>(loaded.dli_fbase));
}

void add_variables(Variables& variables, std::ifstream& file, const ElfW(Shdr) & table,
                   const ElfW(Shdr) & strings) {
    std::vector<char> names = read_array<char>(file, strings.sh_offset, strings.sh_size);
    names.push_back('\0');
    for (const auto& symbol :
         read_array<ElfW(Sym)>(file, table.sh_offset, table.sh_size / sizeof(ElfW(Sym)))) {
        const bool is_defined = symbol.st_shndx != SHN_UNDEF && symbol.st_shndx != SHN_ABS;
        if (ELF64_ST_TYPE(symbol.st_info) == STT_OBJECT && is_defined && symbol.st_name < names.size())
            variables.push_back({symbol.st_value, symbol.st_size, &names[symbol.st_name]});
    }
}

/// An alias may name a part of a variable.
Variables without_overlaps(Variables all) {
    std::ranges::sort(all, {}, &Variable::begin);
    Variables merged;
    for (Variable& next : all) {
        if (merged.empty() || next.begin >= merged.back().begin + merged.back().size) {
            merged.push_back(std::move(next));
        } else {
            merged.back().size = std::max(merged.back().size, next.begin + next.size - merged.back().begin);
        }
    }
    return merged;
}

Variables read_variables(std::string_view module, const void* address) {
    std::ifstream file(module.empty() ? "/proc/self/exe" : std::string(module), std::ios::binary);
    const auto header = read_array<ElfW(Ehdr)>(file, 0, 1);
    if (header.empty() || !is_loaded_from(file, address)) return {};
    const auto sections = read_array<ElfW(Shdr)>(file, header[0].e_shoff, header[0].e_shnum);
    Variables variables;
    for (const auto& section : sections) {
        if ((section.sh_type == SHT_SYMTAB || section.sh_type == SHT_DYNSYM) &&
            section.sh_link < sections.size())
            add_variables(variables, file, section, sections[section.sh_link]);
    }
    return without_overlaps(std::move(variables));
}

/// By the module's base address and name. It is never destroyed, and only grows.
const Variables& variables_of(const channel::ModuleAddress& located, const void* address) {
    using Key = std::pair<std::uintptr_t, std::string>;
    static constinit std::mutex mutex;
    static auto* const modules = new std::map<Key, Variables>;
    const Key key{reinterpret_cast<std::uintptr_t>(address) - located.offset, located.module};
    if (const std::lock_guard lock(mutex); modules->contains(key)) return modules->at(key);
    Variables variables = read_variables(located.module, address);  // It takes the dynamic linker's lock.
    const std::lock_guard lock(mutex);
    return modules->try_emplace(key, std::move(variables)).first->second;
}

}  // namespace

std::optional<Variable> variable_at(const void* address) {
    const channel::ModuleAddress located = channel::locate(address);
    if (located.offset == 0) return {};
    const Variables& variables = variables_of(located, address);
    const auto after = std::ranges::upper_bound(variables, located.offset, {}, &Variable::begin);
    if (after == variables.begin()) return {};
    Variable found = *std::prev(after);
    if (located.offset - found.begin >= found.size) return {};
    found.begin += reinterpret_cast<std::uintptr_t>(address) - located.offset;
    return found;
}

}  // namespace clarion::checks::host_memory
