#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "language/value.hpp"
#include "language/yaml_document.hpp"

namespace language {

/// Values as written, by name. They may refer to each other, the environment or a file, and are expanded when used.
using Definitions = std::map<std::string, Node>;

struct Binding {
  Node value;         // Fully expanded.
  bool known = true;  // False in a check, for what only a run can tell.
};
using Bindings = std::map<std::string, Binding>;

/// A text written so that expanding it gives the text itself.
std::string literal_text(std::string text);

/// The variables that a step sees. A copy is independent of the original.
class Variables {
 public:
  Variables() = default;
  /// Earlier layers hide later ones.
  explicit Variables(std::vector<std::shared_ptr<const Definitions>> layers, Masker secrets = {})
      : layers_(std::move(layers)), secrets_(std::move(secrets)) {}

  /// Replaces `${name}`, `{env: NAME}`, `{file: PATH}` and `{secret: ...}` throughout. Throws a Mistake.
  Node expand(const Node& node);
  std::string text_of(const Node& node);
  /// Evaluates the expression that `node` holds. `used` receives "name = value" for each variable in it.
  Value evaluate(const Node& node, std::vector<std::string>* used = nullptr);

  /// Sets a parameter of the current keyword if there is one by that name, else a variable of the case.
  void assign(const std::string& name, Binding binding);
  void enter_keyword(Bindings parameters) { parameters_.push_back(std::move(parameters)); }
  void leave_keyword() { parameters_.pop_back(); }
  void leave_all_keywords() { parameters_.clear(); }
  const Bindings& assigned() const { return assigned_; }
  bool has(const std::string& name) const;
  std::vector<std::string> names() const;
  /// A copy for steps that run later, in which the current keyword's parameters are variables of the case.
  Variables flattened() const;

  /// Whether a value that only a run can tell was used since the last call.
  bool take_used_unknown() { return std::exchange(used_unknown_, false); }

  /// Knows every secret that has been expanded.
  Masker& secrets() { return secrets_; }
  const Masker& secrets() const { return secrets_; }

 private:
  Node look_up(const std::string& name, const Location& where);
  Node expand_text(const Node& node);
  std::optional<Node> expand_source(const Node& node);

  std::vector<std::shared_ptr<const Definitions>> layers_;
  Bindings assigned_;
  std::vector<Bindings> parameters_;
  std::vector<std::string> expanding_;
  size_t expanded_size_ = 0;
  bool used_unknown_ = false;
  Masker secrets_;
};

}  // namespace language
