#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace language {

struct ExpressionError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A value in an expression. Types and operators follow Python's.
struct Value {
  /// A suite's variable or a screen's text. It acts as a number, a truth value or a string, whichever it meets.
  struct Untyped {
    std::string text;
  };
  using List = std::vector<Value>;

  std::variant<std::monostate, bool, double, std::string, Untyped, List> data;

  bool truthy() const;
  std::string to_string() const;
  /// Throws ExpressionError unless it is one.
  double number() const;
  /// Null unless it is a string or untyped.
  const std::string* text() const;
};

/// `op` is one of `== != < <= > >= in`, or `not in`.
bool compare(const Value& left, std::string_view op, const Value& right);
/// `op` is one of `+ - * / // % **`.
Value calculate(const Value& left, std::string_view op, const Value& right);
Value element(const Value& sequence, const Value& index);

}  // namespace language
