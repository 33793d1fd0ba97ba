#include "support/support.hpp"

#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

namespace clarion::test {

namespace fs = std::filesystem;

fs::path source_dir() {
    const char* moved = std::getenv("CLARION_SOURCE_DIR");
    return moved != nullptr ? moved : CLARION_SOURCE_DIR;
}

fs::path case_file(const fs::path& name) {
    return source_dir() / "tests/cases" / name;
}

fs::path data_file(const fs::path& name) {
    return source_dir() / "../shared/data" / name;
}

std::string read_text(const fs::path& path) {
    const std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error("cannot open " + path.string());
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
}

TempDir::TempDir() {
    std::random_device random;
    do {
        path_ = fs::temp_directory_path() / ("clarion-test-" + std::to_string(random()));
    } while (!fs::create_directory(path_));
    fs::permissions(path_, fs::perms::owner_all);
}

TempDir::~TempDir() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

fs::path TempDir::write(const fs::path& name, std::string_view text) const {
    fs::path file = path_ / name;
    fs::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << text;
    return file;
}

}  // namespace clarion::test
