#include "tests/support/files.hpp"

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>

namespace support {

std::filesystem::path source_path(const std::filesystem::path& relative) {
  return SOURCE_FOLDER / relative;
}

std::optional<std::filesystem::path> test_data(const std::filesystem::path& relative) {
  const char* folder = std::getenv("ORCHESTRATOR_TEST_DATA");
  if (folder != nullptr && std::filesystem::exists(folder / relative)) return folder / relative;
  std::cout << "SKIPPED: needs " << relative << " under ORCHESTRATOR_TEST_DATA\n";
  return std::nullopt;
}

std::string file_text(const std::filesystem::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
}

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "orchestrator-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path ScratchFolder::write(const std::filesystem::path& name, std::string_view content) const {
  auto file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << content;
  return file;
}

}  // namespace support
