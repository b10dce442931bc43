#include "language/yaml_document.hpp"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "common/files.hpp"
#include "common/regex.hpp"
#include "common/text.hpp"

namespace language {
namespace {

constexpr uintmax_t largest_source_megabytes = 16;
constexpr size_t deepest_yaml_nesting = 100;
constexpr size_t most_names_in_a_map = 10'000;
constexpr size_t longest_scalar = 1 << 20;
constexpr size_t heaviest_document = 1'000'000;  // Values, with aliases counted in full and long texts as several.

std::string syntax_advice(std::string_view line) {
  const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
  if (has("\t")) return "indent with spaces, not tabs";
  if (has("\u00A0")) return "this line holds a no-break space, as text copied from a web page may; retype its spaces";
  if (has("```")) return "remove the Markdown fence";
  if (has("${")) return "inside { } and [ ], put quotes around a value with a variable: \"${name}\"";
  if (has("\\")) return "a backslash is an escape between double quotes; use single quotes";
  if (has(" *") || has("[*") || has(" #") || has(" @") || has(" %")) return "put quotes around *, #, @ and %";
  return "check the indentation here and on the line above, and put quotes around text that holds ': '";
}

// Builds nodes from the parser's events, which keep what YAML::Node loses: repeated keys and the size of aliases.
class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::shared_ptr<const SourceFile> file, Diagnostics& diagnostics)
      : file_(std::move(file)), diagnostics_(diagnostics) {
    root_.where = {file_, 1, 1};
  }

  Node take_root() { return std::move(root_); }
  Location at(const YAML::Mark& mark) const { return {file_, mark.line + 1, mark.column + 1}; }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override { refuse_open_quote(); }

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Node node{.where = at(mark)};
    // An empty value has the mark of whatever follows it.
    if (!open_.empty() && open_.back().key) node.where = open_.back().key->where;
    grow(1, node.where);
    place(std::move(node), anchor, weight_);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw Mistake(at(mark), "this alias is inside the value that it stands for");
    grow(found->second.weight, at(mark));
    if (open_.size() + depth_of(found->second.node) > deepest_yaml_nesting) throw too_deep(mark);
    place(found->second.node, 0, 0);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    if (value.size() > longest_scalar) throw Mistake(at(mark), "this text is longer than 1 MB");
    auto node = Node::scalar(value, at(mark));
    node.quoted = tag != "?";
    if (tag != "?" && tag != "!" && tag != "tag:yaml.org,2002:str") {
      diagnostics_.add(node.where, "YAML takes a word that begins with ! as a tag", "put quotes around the text");
    }
    if (common::decode_utf8(value).find(U'\uFFFD') != std::u32string::npos) {
      diagnostics_.add(node.where, "this text is not UTF-8", "save the file with the encoding UTF-8");
    }
    if (!node.quoted) refuse_lookalike_of_text(node, mark);
    last_scalar_ = node.where;
    const auto before = weight_;
    grow(1 + value.size() / 128, node.where);
    place(std::move(node), anchor, before);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    begin(Node::Kind::list, mark, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    begin(Node::Kind::map, mark, anchor, style);
  }
  void OnSequenceEnd() override { end(); }
  void OnMapEnd() override { end(); }

 private:
  struct Open {
    Node node;
    YAML::anchor_t anchor = 0;
    size_t weight_before = 0;
    bool in_braces = false;
    std::optional<Node> key;
    std::unordered_map<std::string, int> key_lines;
    std::vector<Node> merged;
  };
  struct Anchored {
    Node node;
    size_t weight = 0;
  };

  static size_t depth_of(const Node& node) {
    size_t below = 0;
    for (const auto& item : node.items) below = std::max(below, depth_of(item));
    for (const auto& entry : node.entries) below = std::max(below, depth_of(entry.value));
    return below + 1;
  }

  Mistake too_deep(const YAML::Mark& mark) const {
    return {at(mark), fmt::format("values are nested more than {} deep", deepest_yaml_nesting)};
  }

  void grow(size_t weight, const Location& where) {
    weight_ += weight;
    if (weight_ <= heaviest_document) return;
    throw Mistake(where, fmt::format("the file holds more than {} values, counting aliases in full", heaviest_document),
                  "split it, and use keywords or 'repeat' instead of aliases");
  }

  void begin(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    if (open_.size() == deepest_yaml_nesting) throw too_deep(mark);
    open_.push_back({{.kind = kind, .where = at(mark)}, anchor, weight_, style == YAML::EmitterStyle::Flow});
    grow(1, at(mark));
  }

  void end() {
    auto done = std::move(open_.back());
    open_.pop_back();
    for (auto& source : done.merged) {
      if (!source.is_map()) diagnostics_.add(source.where, "'<<' merges only names and values");
      for (auto& entry : source.entries) {
        if (done.key_lines.emplace(entry.key, 0).second) done.node.entries.push_back(std::move(entry));
      }
    }
    place(std::move(done.node), done.anchor, done.weight_before);
  }

  void place(Node node, YAML::anchor_t anchor, size_t weight_before) {
    if (anchor != 0) {
      anchors_[anchor] = {node, weight_ - weight_before + 1};
      grow(weight_ - weight_before, node.where);
    }
    if (open_.empty()) return place_root(std::move(node));
    auto& parent = open_.back();
    if (parent.node.is_list()) {
      parent.node.items.push_back(std::move(node));
    } else if (!parent.key) {
      parent.key = std::move(node);
    } else {
      place_entry(parent, *std::exchange(parent.key, std::nullopt), std::move(node));
    }
  }

  void place_root(Node node) {
    if (node.kind == Node::Kind::empty) return;
    if (root_.kind != Node::Kind::empty) {
      throw Mistake(node.where, "a second YAML document begins here",
                    "remove the '---' line above, or move this part to a file of its own");
    }
    root_ = std::move(node);
  }

  void place_entry(Open& map, Node key, Node value) {
    auto& entries = map.node.entries;
    if (!key.is_scalar()) return diagnostics_.add(key.where, "a name is expected here", "put quotes around the text");
    if (map.in_braces && value.kind == Node::Kind::empty && !entries.empty() && entries.back().value.is_scalar()) {
      const auto& cut = entries.back();
      const bool secret = cut.key == "secret" || cut.key == "pin";
      return diagnostics_.add(
          cut.value.where, "a comma ends a value inside braces, so this one is cut short",
          secret ? "put quotes around it" : fmt::format("put quotes around it: \"{},{}\"", cut.value.text, key.text));
    }
    if (key.text == "<<" && !key.quoted) {
      map.merged = value.is_list() ? std::move(value.items) : std::vector{std::move(value)};
      return;
    }
    if (entries.size() == most_names_in_a_map)
      throw Mistake(key.where, fmt::format("there are more than {} names in one place", most_names_in_a_map));
    const auto [first, is_new] = map.key_lines.emplace(key.text, key.where.line);
    if (is_new) return entries.push_back({std::move(key.text), key.where, std::move(value)});
    diagnostics_.add(key.where, fmt::format("duplicate key '{}': it is also given on line {}", key.text, first->second),
                     "merge the two, or begin a new list item with '- '");
  }

  // Either would make a step look for other text than its writer meant, and could so let it pass.
  void refuse_lookalike_of_text(const Node& node, const YAML::Mark& mark) {
    static const common::Regex in_curly_quotes(R"(\A(?:[“”„].*[“”]|[‘’].*’)\z)");
    if (node.text.starts_with('\xE2') && in_curly_quotes.search(node.text)) {
      diagnostics_.add(node.where, "YAML takes curly quotes as part of the text", "retype them as plain quotes: \"");
    }
    const std::string_view key = !open_.empty() && open_.back().key ? std::string_view(open_.back().key->text) : "";
    if (key != "see" && key != "not_see" && key != "text" && key != "line") return;
    const std::string_view text = file_->text;
    const auto end = mark.pos + node.text.size() + (text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    if (end + 2 < text.size() && text.substr(end, 2) == " #" && text[end + 2] >= '0' && text[end + 2] <= '9') {
      diagnostics_.add(node.where, "' #' begins a comment, so this text is cut short",
                       "put quotes around the text, or a space after the # of a comment");
    }
  }

  // The parser lets a quote run to the end of the file, which would silently swallow every step after it.
  void refuse_open_quote() const {
    const auto line = last_scalar_.source_line();
    if (last_scalar_.column < 1 || line.size() < static_cast<size_t>(last_scalar_.column)) return;
    const char* first = line.data() + last_scalar_.column - 1;
    if ((*first == '"' || *first == '\'') &&
        file_->text.find(*first, first + 1 - file_->text.data()) == std::string::npos) {
      throw Mistake(last_scalar_, "this quote is never closed");
    }
  }

  std::shared_ptr<const SourceFile> file_;
  Diagnostics& diagnostics_;
  Node root_;
  Location last_scalar_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Anchored> anchors_;
  size_t weight_ = 0;
};

}  // namespace

Node Node::scalar(std::string text, Location where) {
  return {.kind = Kind::scalar, .where = std::move(where), .text = std::move(text)};
}

const Node* Node::find(std::string_view key) const {
  const auto found = std::find_if(entries.begin(), entries.end(), [&](auto& entry) { return entry.key == key; });
  return found == entries.end() ? nullptr : &found->value;
}

std::string Node::to_string() const {
  if (!is_list() && !is_map()) return text;
  std::vector<std::string> parts;
  parts.reserve(items.size() + entries.size());
  for (const auto& item : items) parts.push_back(item.to_string());
  for (const auto& entry : entries) parts.push_back(entry.key + ": " + entry.value.to_string());
  return is_list() ? "[" + common::join(parts) + "]" : "{" + common::join(parts) + "}";
}

std::string read_bytes(const std::filesystem::path& file, uintmax_t largest_megabytes, const Location& named_at) {
  try {
    return common::read_file(file, largest_megabytes);
  } catch (const common::FileError& error) {
    throw Mistake(named_at, error.what(), error.advice);
  }
}

std::shared_ptr<const SourceFile> read_source(const std::filesystem::path& file, const Location& named_at) {
  auto source = std::make_shared<SourceFile>(SourceFile{file, read_bytes(file, largest_source_megabytes, named_at)});
  // YAML allows lines to end in CR alone, but the parser does not.
  if (source->text.find('\n') == std::string::npos) std::replace(source->text.begin(), source->text.end(), '\r', '\n');
  return source;
}

Node load_yaml(const std::filesystem::path& file, Diagnostics& diagnostics, const Location& named_at) {
  constexpr int most_documents = 100;  // On a stray comma the parser reports empty documents for ever.
  const auto source = read_source(file, named_at);
  TreeBuilder builder(source, diagnostics);
  try {
    std::istringstream stream(source->text);
    YAML::Parser parser(stream);
    for (int count = 0; parser.HandleNextDocument(builder); ++count) {
      if (count == most_documents) throw Mistake({source, 1, 1}, "this is not YAML: a comma stands outside brackets");
    }
  } catch (const YAML::Exception& error) {
    const auto where = builder.at(error.mark);
    throw Mistake(
        where, "this is not valid YAML: " + error.msg,
        syntax_advice(std::string(Location{source, where.line - 1}.source_line()).append(where.source_line())));
  }
  return builder.take_root();
}

}  // namespace language
