#include "language/expression.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <memory>
#include <utility>

#include "common/regex.hpp"
#include "common/text.hpp"

namespace language {
namespace {

constexpr size_t most_tokens = 500;  // Also bounds the depth of recursion.

using Compiled = std::function<Value(const Expression::Lookup&)>;

struct Token {
  enum class Kind { number, string, variable, word, symbol, end };
  Kind kind = Kind::end;
  std::string text;
};

std::vector<Token> tokenize(std::string_view source) {
  static const common::Regex token(
      R"re(\G\s*(?:((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)|("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'))re"
      R"re(|\$\{([^{}]+)\}|([^\W\d]\w*)|(\*\*|//|[=!<>]=|[-+*/%<>()\[\],])))re");
  std::vector<Token> tokens;
  for (size_t at = 0; !common::trim(source.substr(at)).empty();) {
    const auto match = token.search(source, at);
    if (!match) {
      const auto rest = common::trim(source.substr(at));
      throw ExpressionError(rest[0] == '=' ? "compare with '==', not '='"
                                           : fmt::format("cannot understand '{}'", rest.substr(0, 20)));
    }
    const auto& groups = match->groups;
    const auto group = std::find_if(groups.begin() + 1, groups.end(), [](auto& text) { return !text.empty(); });
    tokens.push_back({static_cast<Token::Kind>(group - groups.begin() - 1), *group});
    if (tokens.size() > most_tokens) throw ExpressionError(fmt::format("it has more than {} parts", most_tokens));
    at = match->end;
  }
  tokens.emplace_back();
  return tokens;
}

Value number_from_text(const Value& value) {
  if (value.text() == nullptr) return {value.number()};
  static const common::Regex thousands(R"(^\s*-?[1-9][0-9]{0,2},[0-9]{3}\s*$)");
  auto text = *value.text();
  if (thousands.search(text))
    throw ExpressionError(fmt::format("the comma in '{}' may mark thousands or decimals", text));
  std::erase(text, ' ');
  std::replace(text.begin(), text.end(), ',', '.');
  return {Value{Value::Untyped{text}}.number()};
}

Value length_of(const Value& value) {
  if (const auto* list = std::get_if<Value::List>(&value.data)) return {static_cast<double>(list->size())};
  if (value.text() == nullptr) throw ExpressionError("len() needs a list or a string");
  return {static_cast<double>(common::decode_utf8(*value.text()).size())};
}

class ExpressionParser {
 public:
  ExpressionParser(std::string_view source, std::vector<std::string>& names)
      : tokens_(tokenize(source)), names_(names) {}

  Compiled parse() {
    auto whole = disjunction();
    if (peek().kind != Token::Kind::end) throw unexpected();
    return whole;
  }

 private:
  const Token& peek() const { return tokens_[at_]; }

  ExpressionError unexpected() const {
    if (peek().kind == Token::Kind::end) return ExpressionError{"it ends too early"};
    const bool stray_text = peek().kind == Token::Kind::word || peek().text == ",";
    return ExpressionError{
        fmt::format("'{}' is not expected here{}", peek().text, stray_text ? "; put quotes around text" : "")};
  }

  // Takes the next token if it is one of these, and returns it.
  std::string accept(std::initializer_list<std::string_view> choices) {
    const bool plain = peek().kind == Token::Kind::word || peek().kind == Token::Kind::symbol;
    if (!plain || std::find(choices.begin(), choices.end(), peek().text) == choices.end()) return "";
    return tokens_[at_++].text;
  }

  void expect(std::string_view symbol) {
    if (accept({symbol}).empty()) throw unexpected();
  }

  Compiled short_circuit(std::string_view word, bool stops_at, Compiled (ExpressionParser::*operand)()) {
    auto left = (this->*operand)();
    while (!accept({word}).empty()) {
      left = [stops_at, first = std::move(left), second = (this->*operand)()](auto& lookup) {
        auto value = first(lookup);
        return value.truthy() == stops_at ? value : second(lookup);
      };
    }
    return left;
  }

  Compiled disjunction() { return short_circuit("or", true, &ExpressionParser::conjunction); }
  Compiled conjunction() { return short_circuit("and", false, &ExpressionParser::negation); }

  Compiled negation() {
    if (accept({"not"}).empty()) return comparison();
    return [operand = negation()](auto& lookup) { return Value{!operand(lookup).truthy()}; };
  }

  Compiled comparison() {
    auto first = sum();
    std::vector<std::pair<std::string, Compiled>> chain;
    for (std::string op; !(op = accept({"==", "!=", "<", "<=", ">", ">=", "in", "not"})).empty();) {
      if (op == "not") expect("in");
      chain.emplace_back(op == "not" ? "not in" : op, sum());
    }
    if (chain.empty()) return first;
    return [first = std::move(first), chain = std::move(chain)](auto& lookup) {
      auto left = first(lookup);
      for (const auto& [op, operand] : chain) {
        auto right = operand(lookup);
        if (!compare(left, op, right)) return Value{false};
        left = std::move(right);
      }
      return Value{true};
    };
  }

  static Compiled arithmetic(Compiled left, std::string op, Compiled right) {
    return [left = std::move(left), op = std::move(op), right = std::move(right)](auto& lookup) {
      const auto first = left(lookup);
      return calculate(first, op, right(lookup));
    };
  }

  Compiled sum() {
    auto left = product();
    for (std::string op; !(op = accept({"+", "-"})).empty();) left = arithmetic(std::move(left), op, product());
    return left;
  }

  Compiled product() {
    auto left = signed_power();
    for (std::string op; !(op = accept({"*", "/", "//", "%"})).empty();) {
      left = arithmetic(std::move(left), op, signed_power());
    }
    return left;
  }

  Compiled signed_power() {
    if (const auto sign = accept({"-", "+"}); !sign.empty()) return arithmetic(constant({0.0}), sign, signed_power());
    auto base = atom();
    while (!accept({"["}).empty()) {
      base = [sequence = std::move(base), index = disjunction()](auto& lookup) {
        return element(sequence(lookup), index(lookup));
      };
      expect("]");
    }
    return accept({"**"}).empty() ? base : arithmetic(std::move(base), "**", signed_power());
  }

  Compiled atom() {
    if (!accept({"["}).empty()) return sequence("]");
    if (!accept({"("}).empty()) return sequence(")");
    if (!accept({"True", "true"}).empty()) return constant({true});
    if (!accept({"False", "false"}).empty()) return constant({false});
    if (!accept({"None"}).empty()) return constant({});
    const auto token = peek();
    const bool reserved = token.text == "and" || token.text == "or" || token.text == "not" || token.text == "in";
    if (token.kind == Token::Kind::symbol || token.kind == Token::Kind::end || reserved) throw unexpected();
    ++at_;
    if (token.kind == Token::Kind::number) return constant({Value{Value::Untyped{token.text}}.number()});
    if (token.kind == Token::Kind::string) return string(token.text.substr(1, token.text.size() - 2));
    if (token.kind == Token::Kind::word && !accept({"("}).empty()) return call(token.text);
    return name(std::string(common::trim(token.text)));
  }

  // A list, a tuple, or one value in parentheses.
  Compiled sequence(std::string_view closing) {
    std::vector<Compiled> items;
    bool comma = true;
    while (accept({closing}).empty()) {
      if (!comma) throw unexpected();
      items.push_back(disjunction());
      comma = !accept({","}).empty();
    }
    if (closing == ")" && items.size() == 1 && !comma) return items[0];
    return [items = std::move(items)](auto& lookup) {
      Value::List values(items.size());
      std::transform(items.begin(), items.end(), values.begin(), [&](auto& item) { return item(lookup); });
      return Value{std::move(values)};
    };
  }

  Compiled call(const std::string& function) {
    static const std::map<std::string, Value (*)(const Value&)> functions = {
        {"abs", [](const Value& value) { return Value{std::abs(value.number())}; }},
        {"len", length_of},
        {"number", number_from_text},
        {"round", [](const Value& value) { return Value{std::nearbyint(value.number())}; }},
        {"str", [](const Value& value) { return Value{value.to_string()}; }}};
    const auto found = functions.find(function);
    if (found == functions.end()) {
      throw ExpressionError(
          fmt::format("there is no function '{}'; there are abs, len, number, round and str", function));
    }
    auto argument = disjunction();
    expect(")");
    return [apply = found->second, argument = std::move(argument)](auto& lookup) { return apply(argument(lookup)); };
  }

  Compiled string(const std::string& body) {
    std::vector<Compiled> parts;
    std::string literal;
    for (size_t i = 0; i < body.size(); ++i) {
      const auto close = body.compare(i, 2, "${") == 0 ? body.find('}', i) : std::string::npos;
      if (close != std::string::npos) {
        parts.push_back(constant({std::exchange(literal, "")}));
        parts.push_back(name(body.substr(i + 2, close - i - 2)));
        i = close;
      } else if (const auto escape = std::string_view("nt\\'\"$").find(body[i + 1]); body[i] == '\\' && escape < 6) {
        literal += "\n\t\\'\"$"[escape];
        ++i;
      } else {
        literal += body[i];
      }
    }
    return [parts = std::move(parts), literal](auto& lookup) {
      std::string text;
      for (const auto& part : parts) text += part(lookup).to_string();
      return Value{text + literal};
    };
  }

  Compiled name(const std::string& text) {
    if (std::find(names_.begin(), names_.end(), text) == names_.end()) names_.push_back(text);
    return [text](auto& lookup) { return lookup(text); };
  }

  static Compiled constant(Value value) {
    return [value = std::move(value)](auto& /*lookup*/) { return value; };
  }

  std::vector<Token> tokens_;
  size_t at_ = 0;
  std::vector<std::string>& names_;
};

}  // namespace

Expression::Expression(std::string_view source) {
  compiled_ = ExpressionParser(source, names_).parse();
}

}  // namespace language
