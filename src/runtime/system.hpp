#pragma once

// Everything that differs between operating systems.

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace clarion::detail {

long process_id();

/// The user's folder for caches; empty where there is none.
std::filesystem::path user_cache_folder();

/// A hint for memory not yet touched: filling a large array takes several times as long in small pages.
void prefer_large_pages(std::span<std::byte> memory);

bool library_is_loaded(const std::string& name);

/// Loads a shared library for good. Gives the system's message if that fails.
std::optional<std::string> library_load_error(const std::string& name);

}  // namespace clarion::detail
