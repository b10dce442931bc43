#include "language/variables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "common/files.hpp"
#include "common/text.hpp"
#include "language/expression.hpp"
#include "language/yaml_reader.hpp"

namespace language {
namespace {

constexpr size_t largest_expansion = 1 << 20;  // Bytes, with each value counting as 16 more.
constexpr size_t deepest_reference = 50;
constexpr size_t deepest_value = 100;
constexpr size_t longest_variable_name = 500;

Value to_value(const Node& node) {
  if (!node.is_list()) return {Value::Untyped{node.to_string()}};
  Value::List items(node.items.size());
  std::transform(node.items.begin(), node.items.end(), items.begin(), to_value);
  return {std::move(items)};
}

size_t size_of(const Node& node) {
  size_t size = 16 + node.text.size();
  for (const auto& item : node.items) size += size_of(item);
  for (const auto& entry : node.entries) size += size_of(entry.value);
  return size;
}

bool nested_deeper_than(const Node& node, size_t levels) {
  const auto deeper = [&](const Node& part) { return levels == 0 || nested_deeper_than(part, levels - 1); };
  return std::ranges::any_of(node.items, deeper) || std::ranges::any_of(node.entries, deeper, &Node::Entry::value);
}

void add_secret(const Node& node, Masker& secrets) {
  secrets.add(node.text);
  if (node.is_list()) secrets.add(node.to_string());
  for (const auto& item : node.items) {
    if (item.text.size() != 1) add_secret(item, secrets);  // Masking each key of a code would mask every digit.
  }
  for (const auto& entry : node.entries) add_secret(entry.value, secrets);
}

// Undoes a change when it goes out of scope, however that happens.
template <class Undo>
struct Afterwards {
  Undo undo;
  ~Afterwards() { undo(); }
};
template <class Undo>
Afterwards(Undo) -> Afterwards<Undo>;

}  // namespace

std::string literal_text(std::string text) {
  for (size_t at = 0; (at = text.find("${", at)) != std::string::npos; at += 3) text.insert(at, "$");
  return text;
}

Node Variables::expand(const Node& node) {
  if (node.is_scalar()) return expand_text(node);
  if (auto value = expand_source(node)) return *value;
  Node expanded{.kind = node.kind, .where = node.where};
  for (const auto& item : node.items) expanded.items.push_back(expand(item));
  for (const auto& entry : node.entries) expanded.entries.push_back({entry.key, entry.where, expand(entry.value)});
  return expanded;
}

std::string Variables::text_of(const Node& node) {
  return as_text(expand(node));
}

std::optional<Node> Variables::expand_source(const Node& node) {
  const auto* fallback = node.find("default");
  if (const auto* name = node.find("env"); name != nullptr && node.entries.size() == (fallback != nullptr ? 2 : 1)) {
    if (const auto value = common::environment_variable(text_of(*name))) return Node::scalar(*value, node.where);
    if (fallback != nullptr) return expand(*fallback);
    throw Mistake(name->where, fmt::format("the environment variable {} is not set", name->text),
                  "set it, or give a value under 'default'");
  }
  if (node.entries.size() != 1) return std::nullopt;
  if (const auto* file = node.find("file")) {
    std::string_view text;
    const auto source = read_source(as_path(expand(*file)), file->where);
    text = source->text;
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    return Node::scalar(std::string(common::trim(text)), node.where);
  }
  const auto* secret = node.find("secret");
  if (secret == nullptr) return std::nullopt;
  auto value = expand(*secret);
  add_secret(value, secrets_);
  return value;
}

Node Variables::expand_text(const Node& node) {
  const auto& text = node.text;
  if (text.find("${") == std::string::npos) return node;
  auto expanded = Node::scalar("", node.where);
  expanded.quoted = true;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.compare(at, 3, "$${") == 0) {
      expanded.text += text.substr(++at, 2);
      ++at;
    } else if (text.compare(at, 2, "${") != 0) {
      expanded.text += text[at];
    } else {
      const auto close = text.find('}', at);
      if (close == std::string::npos)
        throw Mistake(node.where, "'${' is never closed", "write '$${' for the text itself");
      auto value = look_up(std::string(common::trim(text.substr(at + 2, close - at - 2))), node.where);
      if (at == 0 && close + 1 == text.size()) {
        // A mistake in the value is best shown where the value was written.
        if (!value.where.file) value.where = node.where;
        return value;
      }
      expanded.text += value.to_string();
      if (expanded.text.size() > largest_expansion) throw Mistake(node.where, "this expands to more than 1 MB");
      at = close;
    }
  }
  return expanded;
}

Node Variables::look_up(const std::string& name, const Location& where) {
  if (name.size() > longest_variable_name)
    throw Mistake(where, fmt::format("a variable's name has at most {} characters", longest_variable_name));
  if (expanding_.empty()) expanded_size_ = 0;
  const auto counted = [&](Node value) {
    expanded_size_ += size_of(value);
    if (expanded_size_ > largest_expansion) throw Mistake(where, fmt::format("'{}' expands to more than 1 MB", name));
    return value;
  };
  const bool in_keyword = !parameters_.empty() && expanding_.empty();
  for (const auto* bindings : {in_keyword ? &parameters_.back() : &assigned_, &assigned_}) {
    if (const auto found = bindings->find(name); found != bindings->end()) {
      used_unknown_ = used_unknown_ || !found->second.known;
      return counted(found->second.value);
    }
  }
  // A definition that names itself means the one that it hides, as in a row `amount: ${amount}0`.
  auto hidden = std::count(expanding_.begin(), expanding_.end(), name);
  const bool circular = hidden > 0;
  for (const auto& layer : layers_) {
    const auto found = layer->find(name);
    if (found == layer->end() || hidden-- > 0) continue;
    if (expanding_.size() == deepest_reference) {
      throw Mistake(where, fmt::format("variables refer to each other more than {} deep", deepest_reference));
    }
    expanding_.push_back(name);
    const Afterwards pop{[&] { expanding_.pop_back(); }};
    return counted(expand(found->second));
  }
  if (circular)
    throw Mistake(where,
                  fmt::format("'{}' is defined by itself: {} -> {}", name, common::join(expanding_, " -> "), name));
  if (const auto dot = name.rfind('.'); dot != std::string::npos) {
    const auto whole = look_up(name.substr(0, dot), where);
    if (const auto* part = whole.find(name.substr(dot + 1))) return *part;
    for (size_t i = 0; i < whole.items.size(); ++i) {
      if (name.substr(dot + 1) == std::to_string(i)) return whole.items[i];
    }
    if (used_unknown_) return Node::scalar("1", where);
    throw Mistake(where, fmt::format("'{}' has no '{}'", name.substr(0, dot), name.substr(dot + 1)));
  }
  throw Mistake(where, fmt::format("there is no variable '{}'", name), common::suggest(name, names()));
}

Value Variables::evaluate(const Node& node, std::vector<std::string>* used) {
  try {
    const Expression expression(as_text(node));
    std::map<std::string, Value> values;
    bool secret = false;
    for (const auto& name : expression.names()) {
      const auto text = (values[name] = to_value(look_up(name, node.where))).to_string();
      secret = secret || secrets_.holds_secret(text);
      if (used != nullptr) used->push_back(fmt::format("{} = {}", name, text));
    }
    auto result = expression.evaluate([&](const std::string& name) { return values.at(name); });
    if (secret && !std::holds_alternative<bool>(result.data)) secrets_.add(result.to_string());
    return result;
  } catch (const ExpressionError& error) {
    throw Mistake(node.where, fmt::format("cannot evaluate '{}': {}", node.text, error.what()));
  }
}

void Variables::assign(const std::string& name, Binding binding) {
  if (size_of(binding.value) > largest_expansion) throw Mistake(binding.value.where, "this value is larger than 1 MB");
  if (nested_deeper_than(binding.value, deepest_value))
    throw Mistake(binding.value.where, fmt::format("this value is nested more than {} deep", deepest_value));
  const bool parameter = !parameters_.empty() && parameters_.back().contains(name);
  (parameter ? parameters_.back() : assigned_)[name] = std::move(binding);
}

bool Variables::has(const std::string& name) const {
  return assigned_.contains(name) || (!parameters_.empty() && parameters_.back().contains(name)) ||
         std::any_of(layers_.begin(), layers_.end(), [&](auto& layer) { return layer->contains(name); });
}

Variables Variables::flattened() const {
  auto copy = *this;
  copy.leave_all_keywords();
  if (parameters_.empty()) return copy;
  for (const auto& [name, binding] : parameters_.back()) copy.assigned_[name] = binding;
  return copy;
}

std::vector<std::string> Variables::names() const {
  std::set<std::string> all;
  const auto add = [&](const auto& named) {
    for (const auto& entry : named) all.insert(entry.first);
  };
  add(assigned_);
  if (!parameters_.empty()) add(parameters_.back());
  for (const auto& layer : layers_) add(*layer);
  return {all.begin(), all.end()};
}

}  // namespace language
