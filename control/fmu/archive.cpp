#include "control/fmu/archive.hpp"

#include <fmt/core.h>
#include <zip.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "language/yaml_document.hpp"

namespace control {
namespace {

constexpr uintmax_t largest_fmu_megabytes = 512;
constexpr uint64_t largest_unpacked_megabytes = 2048;
constexpr uint64_t largest_description_megabytes = 64;
constexpr int64_t most_fmu_entries = 50'000;

zip_stat_t entry_of(zip* archive, uint64_t index) {
  zip_stat_t entry{.name = ""};
  zip_stat_index(archive, index, 0, &entry);
  return entry;
}

}  // namespace

Archive::Archive(const std::filesystem::path& file, language::Location named_at)
    : file_(file),
      named_at_(std::move(named_at)),
      bytes_(language::read_bytes(file, largest_fmu_megabytes, named_at_)),
      zip_(nullptr, zip_discard) {
  auto* source = zip_source_buffer_create(bytes_.data(), bytes_.size(), 0, nullptr);
  zip_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
  if (!zip_) {
    zip_source_free(source);
    refuse("is not a zip file, as an FMU is");
  }
  check_contents();
}

void Archive::check_contents() const {
  const auto count = zip_get_num_entries(zip_.get(), 0);
  if (count > most_fmu_entries) refuse(fmt::format("holds more than {} files", most_fmu_entries));
  uint64_t room = largest_unpacked_megabytes << 20;
  for (int64_t index = 0; index < count; ++index) {
    const auto entry = entry_of(zip_.get(), index);
    const std::filesystem::path path(entry.name);
    if (path.is_absolute() || std::find(path.begin(), path.end(), "..") != path.end()) {
      refuse(fmt::format("holds '{}', which leads out of its folder", entry.name));
    }
    if (entry.size > room) refuse(fmt::format("unpacks to more than {} MB", largest_unpacked_megabytes));
    room -= entry.size;
  }
}

bool Archive::has(const std::string& name) const {
  return zip_name_locate(zip_.get(), name.c_str(), 0) >= 0;
}

std::string Archive::read(const std::string& name) const {
  const auto index = zip_name_locate(zip_.get(), name.c_str(), 0);
  if (index < 0) refuse(fmt::format("has no {}", name));
  if (entry_of(zip_.get(), index).size > largest_description_megabytes << 20) {
    refuse(fmt::format("has a {} of more than {} MB", name, largest_description_megabytes));
  }
  std::string text;
  stream(index, [&](std::string_view part) { text += part; });
  return text;
}

void Archive::unpack(const std::filesystem::path& folder) const {
  for (int64_t index = 0; index < zip_get_num_entries(zip_.get(), 0); ++index) {
    const std::string_view name = entry_of(zip_.get(), index).name;
    if (name.ends_with('/') || name.starts_with("sources/") || name.starts_with("documentation/")) continue;
    const auto path = folder / name;
    create_directories(path.parent_path());
    std::ofstream file(path, std::ios::binary);
    stream(index, [&](std::string_view part) { file << part; });
    if (!file.flush()) refuse(fmt::format("cannot be unpacked into {}", folder.string()));
    permissions(path, std::filesystem::perms::owner_all);  // Some FMUs start programs of their own.
  }
}

void Archive::stream(uint64_t index, const std::function<void(std::string_view)>& take) const {
  const auto entry = entry_of(zip_.get(), index);
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen_index(zip_.get(), index, 0), zip_fclose);
  std::array<char, 65536> buffer{};
  for (uint64_t total = 0;;) {
    const auto size = file ? zip_fread(file.get(), buffer.data(), buffer.size()) : -1;
    if (size == 0) return;
    total += size;
    if (size < 0 || total > entry.size) refuse(fmt::format("is damaged at '{}'", entry.name));
    take({buffer.data(), static_cast<size_t>(size)});
  }
}

void Archive::refuse(const std::string& cause, const std::string& advice) const {
  throw language::Mistake(named_at_, fmt::format("{} {}", file_.string(), cause), advice);
}

}  // namespace control
