#include "lab/suite_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "language/yaml_document.hpp"

namespace lab {
namespace {

constexpr size_t piece_bytes = 256 << 10;
constexpr size_t longest_path = 1000;

std::filesystem::path whole_path(const std::filesystem::path& path) {
  auto whole = std::filesystem::absolute(path).lexically_normal();
  return whole.has_filename() ? whole : whole.parent_path();
}

void for_each_scalar(const language::Node& node, const std::function<void(const std::string&)>& visit) {
  if (node.is_scalar()) visit(node.text);
  for (const auto& item : node.items) for_each_scalar(item, visit);
  for (const auto& entry : node.entries) for_each_scalar(entry.value, visit);
}

}  // namespace

SuiteFiles::SuiteFiles(const std::filesystem::path& certificates)
    : certificates_(std::filesystem::weakly_canonical(whole_path(certificates))) {}

std::string SuiteFiles::read_file(const std::filesystem::path& file, uintmax_t largest_megabytes) {
  const auto& bytes = bytes_of(file, largest_megabytes);
  named_.insert(whole_path(file));
  return bytes;
}

std::optional<std::vector<std::string>> SuiteFiles::files_under(const std::filesystem::path& folder) {
  if (!listings_.contains(folder)) listings_[folder] = FileSource::files_under(folder);
  return listings_[folder];
}

const std::string& SuiteFiles::bytes_of(const std::filesystem::path& file, uintmax_t largest_megabytes) {
  const auto path = whole_path(file);
  if (const auto known = bytes_.find(path); known != bytes_.end()) return known->second;
  const auto& bytes = bytes_[path] = FileSource::read_file(file, largest_megabytes);
  unlearnt_.push_back(path);
  return bytes;
}

void SuiteFiles::learn_names() {
  for (const auto& file : std::exchange(unlearnt_, {})) {
    const auto extension = common::fold(file.extension().string());
    if (extension != ".yaml" && extension != ".yml" && extension != ".json") continue;
    named_.insert(file.parent_path());
    language::Diagnostics ignored;  // Whoever reads it says what is wrong.
    ignored.attempt([&] {
      for_each_scalar(language::load_yaml(file, ignored), [&](auto& text) { allow_named(text, file.parent_path()); });
    });
  }
}

void SuiteFiles::allow_named(const std::string& text, const std::filesystem::path& folder) {
  if (text.size() > longest_path) return;
  words_.insert(text);
  // A name with a variable stands for the folder before it. A lone "/" is more likely a text on a screen.
  const auto variable = text.find("${");
  const std::filesystem::path fixed =
      variable == std::string::npos ? text : text.substr(0, text.rfind('/', variable) + 1);
  const auto path = whole_path(folder / fixed);
  if (text.find('/') != std::string::npos && path.has_relative_path()) named_.insert(path);
  if (text.starts_with('.') && text.find_first_not_of('.') != std::string::npos) named_.insert(path);
}

bool SuiteFiles::may_send(const std::filesystem::path& file) const {
  std::error_code unknown;
  for (auto real = std::filesystem::weakly_canonical(whole_path(file), unknown); real.has_relative_path();
       real = real.parent_path()) {
    if (real == certificates_ && (file.extension() == ".key" || file.extension() == ".pem")) return false;
  }
  for (auto path = whole_path(file); path.has_relative_path(); path = path.parent_path()) {
    if (named_.contains(path)) return true;
    if (path.filename().string().starts_with('.')) return false;
  }
  return false;
}

FileAnswer SuiteFiles::answer(const FileQuery& query) {
  if (query.kind == FileQuery::Kind::variable) {
    learn_names();
    const auto names_it = [&](const std::string& word) {
      const auto variable = word.find("${");
      return variable == std::string::npos ? word == query.name
                                           : variable > 0 && query.name.starts_with(word.substr(0, variable));
    };
    return {.text =
                std::any_of(words_.begin(), words_.end(), names_it) ? environment_variable(query.name) : std::nullopt};
  }
  if (query.kind == FileQuery::Kind::listing)
    return {.files = listings_.contains(query.name) ? listings_.at(query.name) : std::nullopt};
  if (!may_send(query.name)) learn_names();
  if (!may_send(query.name)) {
    return {.error = fmt::format("{} is not sent to nodes", query.name),
            .advice = "keep it under the suite's folder, or write its path in the suite without a variable"};
  }
  try {
    const auto& bytes = bytes_of(query.name, query.largest_megabytes);
    return {bytes.substr(std::min<size_t>(query.offset, bytes.size()), piece_bytes), bytes.size()};
  } catch (const common::FileError& error) {
    return {.error = error.what(), .advice = error.advice};
  }
}

FileAnswer SentFiles::fetch(FileQuery query) {
  const std::lock_guard lock(mutex_);
  const auto key = std::pair(query.kind, query.name);
  if (const auto known = known_.find(key); known != known_.end()) return known->second;
  FileAnswer whole;
  do {
    auto piece = ask_(query);
    if (!piece.error.empty()) throw common::FileError(piece.error, piece.advice);
    if (query.offset > 0) piece.text = std::move(whole.text).value() + piece.text.value();
    whole = std::move(piece);
    query.offset = whole.text ? whole.text->size() : 0;
  } while (query.offset < whole.size);
  return known_[key] = std::move(whole);
}

std::string SentFiles::read_file(const std::filesystem::path& file, uintmax_t largest_megabytes) {
  return fetch({FileQuery::Kind::bytes, file, largest_megabytes}).text.value();
}

std::optional<std::vector<std::string>> SentFiles::files_under(const std::filesystem::path& folder) {
  return fetch({FileQuery::Kind::listing, folder}).files;
}

std::optional<std::string> SentFiles::environment_variable(const std::string& name) {
  return fetch({FileQuery::Kind::variable, name}).text;
}

}  // namespace lab
