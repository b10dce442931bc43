#pragma once

#include <functional>
#include <string>
#include <vector>

#include "language/value.hpp"

namespace language {

/// A small part of Python: literals, names, indexing, arithmetic, chained comparisons, `and`, `or`, `not`, `in`, and
/// the functions abs, len, number, round and str. `${name}` is a name too, so a value can never become code.
class Expression {
 public:
  using Lookup = std::function<Value(const std::string& name)>;

  /// Throws ExpressionError for anything else.
  explicit Expression(std::string_view source);

  /// Throws ExpressionError, and what `lookup` throws.
  Value evaluate(const Lookup& lookup) const { return compiled_(lookup); }
  const std::vector<std::string>& names() const { return names_; }

 private:
  std::function<Value(const Lookup&)> compiled_;
  std::vector<std::string> names_;
};

}  // namespace language
