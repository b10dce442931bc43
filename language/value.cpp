#include "language/value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "common/regex.hpp"
#include "common/text.hpp"

namespace language {
namespace {

bool is_untyped(const Value& value) {
  return std::holds_alternative<Value::Untyped>(value.data);
}

std::optional<double> number_in(const Value& value) {
  if (const auto* number = std::get_if<double>(&value.data)) return *number;
  if (const auto* flag = std::get_if<bool>(&value.data)) return *flag ? 1 : 0;
  if (!is_untyped(value)) return std::nullopt;
  const auto text = common::trim(*value.text());
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

// 0089 and a card number of 19 digits are codes: as numbers they would equal other codes.
bool is_code(const Value& value) {
  static const common::Regex code(R"(^0[0-9]|[0-9]{16})");
  return is_untyped(value) && code.search(*value.text());
}

bool is_decimal_comma_number(const Value& value) {
  static const common::Regex amount(R"(^\s*-?[0-9][0-9 .]*,[0-9])");
  return is_untyped(value) && amount.search(*value.text());
}

bool equal(const Value& left, const Value& right) {
  if (!is_untyped(left) && is_untyped(right)) return equal(right, left);
  if (left.text() != nullptr && right.text() != nullptr) {
    const bool numbers = number_in(left) && number_in(right) && !is_code(left) && !is_code(right);
    return numbers ? left.number() == right.number() : *left.text() == *right.text();
  }
  if (is_untyped(left) && std::holds_alternative<bool>(right.data)) return left.truthy() == right.truthy();
  if (number_in(right) && (number_in(left) || is_decimal_comma_number(left))) return left.number() == right.number();
  const auto* left_list = std::get_if<Value::List>(&left.data);
  const auto* right_list = std::get_if<Value::List>(&right.data);
  if (left_list != nullptr && right_list != nullptr) {
    return std::equal(left_list->begin(), left_list->end(), right_list->begin(), right_list->end(), equal);
  }
  return left.data.index() == 0 && right.data.index() == 0;
}

bool contains(const Value& whole, const Value& part) {
  if (const auto* list = std::get_if<Value::List>(&whole.data)) {
    return std::any_of(list->begin(), list->end(), [&](const Value& item) { return equal(item, part); });
  }
  if (whole.text() == nullptr || part.text() == nullptr) throw ExpressionError("'in' needs a list, or two strings");
  return whole.text()->find(*part.text()) != std::string::npos;
}

bool less(const Value& left, const Value& right) {
  const auto is_string = [](const Value& value) { return std::holds_alternative<std::string>(value.data); };
  // An untyped value is ordered as a number only, since as text "9" would be greater than "10".
  if (is_string(left) && is_string(right)) return *left.text() < *right.text();
  return left.number() < right.number();
}

}  // namespace

bool Value::truthy() const {
  if (const auto number = number_in(*this)) return *number != 0;
  if (const auto* list = std::get_if<List>(&data)) return !list->empty();
  if (!is_untyped(*this)) return text() != nullptr && !text()->empty();
  const auto word = common::fold(common::trim(*text()));
  return !word.empty() && word != "false" && word != "no" && word != "off";
}

std::string Value::to_string() const {
  if (text() != nullptr) return *text();
  if (const auto* flag = std::get_if<bool>(&data)) return *flag ? "true" : "false";
  if (const auto* number = std::get_if<double>(&data)) return fmt::format("{:.15g}", *number);
  const auto* list = std::get_if<List>(&data);
  if (list == nullptr) return "None";
  std::vector<std::string> items(list->size());
  std::transform(list->begin(), list->end(), items.begin(), [](const Value& item) { return item.to_string(); });
  return "[" + common::join(items) + "]";
}

double Value::number() const {
  if (const auto number = number_in(*this)) return *number;
  throw ExpressionError(fmt::format("'{}' is not a number{}", to_string(),
                                    text() != nullptr ? "; number(...) converts text, also with a decimal comma" : ""));
}

const std::string* Value::text() const {
  const auto* untyped = std::get_if<Untyped>(&data);
  return untyped != nullptr ? &untyped->text : std::get_if<std::string>(&data);
}

bool compare(const Value& left, std::string_view op, const Value& right) {
  if (op == "==") return equal(left, right);
  if (op == "!=") return !equal(left, right);
  if (op == "<") return less(left, right);
  if (op == ">") return less(right, left);
  if (op == "<=") return !less(right, left);
  if (op == ">=") return !less(left, right);
  return contains(right, left) == (op == "in");
}

Value calculate(const Value& left, std::string_view op, const Value& right) {
  const bool string = std::holds_alternative<std::string>(left.data) || std::holds_alternative<std::string>(right.data);
  if (op == "+" && string && left.text() != nullptr && right.text() != nullptr) return {*left.text() + *right.text()};
  const double a = left.number();
  const double b = right.number();
  if (b == 0 && (op == "/" || op == "//" || op == "%")) throw ExpressionError("division by zero");
  double result = a + b;
  if (op == "-") result = a - b;
  if (op == "*") result = a * b;
  if (op == "/") result = a / b;
  if (op == "//") result = std::floor(a / b);
  if (op == "%") result = a - b * std::floor(a / b);
  if (op == "**") result = std::pow(a, b);
  if (!std::isfinite(result)) throw ExpressionError("the result is not a finite number");
  return {result};
}

Value element(const Value& sequence, const Value& index) {
  const auto* list = std::get_if<Value::List>(&sequence.data);
  if (list == nullptr && sequence.text() == nullptr) throw ExpressionError("only a list or a string can be indexed");
  const auto characters = common::decode_utf8(list == nullptr ? *sequence.text() : "");
  const auto size = static_cast<double>(list != nullptr ? list->size() : characters.size());
  const double place = index.number() < 0 ? index.number() + size : index.number();
  if (place < 0 || place >= size || place != std::floor(place)) {
    throw ExpressionError(fmt::format("there is no element {} among {}", index.to_string(), size));
  }
  const auto at = static_cast<size_t>(place);
  return list != nullptr ? (*list)[at] : Value{Value::Untyped{common::encode_utf8(characters.substr(at, 1))}};
}

}  // namespace language
