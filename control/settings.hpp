#pragma once

#include <map>
#include <string>
#include <vector>

#include "language/yaml_reader.hpp"

namespace control {

using common::Range;
using common::Seconds;
using language::Mistake;
using language::Node;

/// A map with known keys. Unlike language::Fields it throws the first Mistake, since later values build on earlier
/// ones.
class Settings {
 public:
  /// `what` names the map in messages: "a PID controller".
  Settings(const Node& node, std::string what, const std::vector<std::string>& keys);

  const language::Location& where() const { return node_.where; }
  const Node* find(std::string_view key) const { return node_.find(key); }
  const Node& operator[](std::string_view key) const;
  /// The value's place if it is given, and else the map's.
  const language::Location& where(std::string_view key) const { return (find(key) ? *find(key) : node_).where; }

  template <class Value, class Convert>
  Value get(std::string_view key, Convert&& convert, Value otherwise) const {
    return find(key) != nullptr ? convert(*find(key)) : otherwise;
  }

 private:
  const Node& node_;
  std::string what_;
};

/// A number of seconds, or a time with its unit. Never negative.
Seconds as_seconds(const Node& node);
Seconds as_positive_seconds(const Node& node);
double as_not_negative(const Node& node);
/// A time as a number of samples, of which it must be a whole number.
size_t as_samples(const Node& node, Seconds dt);
/// Which of `names` the node holds. `what` is "method", say.
size_t as_choice(const Node& node, const std::string& what, const std::vector<std::string>& names);

inline constexpr size_t most_samples = 2'000'000;

}  // namespace control
