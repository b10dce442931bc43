#include <fmt/core.h>

#include <algorithm>

#include "common/text.hpp"
#include "language/steps/screen_steps.hpp"
#include "language/yaml_reader.hpp"

namespace language {
namespace {

constexpr size_t most_keys_in_a_step = 200;

void require_key_on_screen(const Call& call, const Key& key, bool secret) {
  require_touch_screen(call);
  require_outlined_display(call);
  if (key.labels.empty() || call.terminal->label_of(key) != nullptr) return;
  throw Mistake(secret ? call.step.where : key.where,
                fmt::format("this on-screen key has no label in the language '{}'", call.terminal->language()));
}

Press press_named(const Call& call, const std::vector<Node>& names, bool secret) {
  const auto& model = *call.terminal->model;
  if (names.empty() || names.size() > most_keys_in_a_step) {
    throw Mistake(call.step.where, fmt::format("a step presses from 1 to {} keys", most_keys_in_a_step));
  }
  Press press{.secret = secret};
  for (const auto& name : names) {
    press.keys.push_back(model.find_key(name.text));
    if (const auto* key = press.keys.back()) {
      if (key->on_screen) require_key_on_screen(call, *key, secret);
      continue;
    }
    if (secret) throw Mistake(call.step.where, fmt::format("the model {} lacks a key for this secret", model.name));
    std::vector<std::string> known;
    for (const auto& key : model.keys) known.push_back(key.name);
    for (size_t i = 0; model.touch && i < model.touch->keys.size(); ++i) known.push_back(model.touch->keys[i].name);
    auto advice = common::suggest(name.text, known);
    if (name.text.size() > 1 && name.text.find_first_not_of("0123456789") == std::string::npos) {
      advice = "use 'type' to press one key for each character";
    } else if (name.text.size() > 1 && name.text.find(',') != std::string::npos) {
      advice = fmt::format("put brackets around a list: [{}]", name.text);
    } else if (name.text == "," || name.text == ".") {
      advice = "type an amount as its digits: 1250 for 12,50";
    }
    throw Mistake(name.where, fmt::format("there is no key '{}'", name.text),
                  fmt::format("on the model {}, {}", model.name, advice));
  }
  return press;
}

Press press_characters(const Call& call, const std::string& text, const Location& where, bool secret) {
  std::vector<Node> names;
  for (const char32_t character : common::decode_utf8(text)) {
    names.push_back(Node::scalar(common::encode_utf8({&character, 1}), where));
  }
  if (secret) call.variables.secrets().add_typed(text);
  return press_named(call, names, secret);
}

Action build_press(const Call& call) {
  std::vector<Node> names;
  for (const auto* item : one_or_many(call["keys"])) {
    for (const auto* name : one_or_many(*item)) names.push_back(Node::scalar(as_text(*name), name->where));
  }
  std::string spelt;
  for (const auto& name : names) spelt += name.text;
  auto& secrets = call.variables.secrets();
  const bool secret = secrets.holds_secret(spelt) || secrets.holds_secret(call["keys"].to_string());
  if (secret) {
    secrets.add(call["keys"].to_string());
    secrets.add_typed(spelt);
  }
  return press_named(call, names, secret);
}

Action build_type(const Call& call) {
  const auto& text = call["text"];
  return press_characters(call, text.text, text.where, call.variables.secrets().holds_secret(text.text));
}

std::string card_pin(const Call& call) {
  const auto& card = call.terminal->card;
  if (!card || card->pin.kind == Node::Kind::empty) {
    throw Mistake(call.step.where, fmt::format("the terminal '{}' has no card with a PIN", call.terminal->name),
                  "give it a 'card' in the rig file, and that card a 'pin'");
  }
  auto pin = std::string(common::trim(call.variables.text_of(card->pin)));
  call.variables.secrets().add(pin);
  if (pin.find_first_not_of("0123456789") != std::string::npos)
    throw Mistake(card->pin.where, "a PIN is made of digits");
  return pin;
}

Action build_enter_pin(const Call& call) {
  const auto* which = call.find("which");
  const auto word = which != nullptr ? common::fold(which->text) : "right";
  if (word != "right" && word != "wrong") {
    if (word.find_first_of("0123456789") != std::string::npos) call.variables.secrets().add(which->text);
    throw Mistake(which->where, "'enter_pin' stands alone or takes 'wrong'",
                  "the PIN itself belongs to the card, in the rig file");
  }
  auto pin = card_pin(call);
  if (word == "wrong") {
    // Every digit differs, so that no missed or doubled press can make it right.
    for (auto& digit : pin) digit = static_cast<char>('0' + (digit - '0' + 5) % 10);
  }
  auto press = press_characters(call, pin, call.step.where, true);
  press.pin = word == "wrong" ? Press::Pin::wrong : Press::Pin::right;
  return press;
}

}  // namespace

std::vector<StepKind> key_steps() {
  return {
      {"press", "Press named keys.", "press: [1, 2, green]", {{"keys", ParameterType::any, true}}, true, build_press},
      {"type",
       "Press one key for each character.",
       "type: 2000",
       {{"text", ParameterType::text, true}},
       true,
       build_type},
      {"enter_pin",
       "Type the card's PIN, or a wrong one, as a secret. Does not confirm.",
       "enter_pin: wrong",
       {{"which", ParameterType::text, false, {"wrong"}}},
       true,
       build_enter_pin,
       true},
  };
}

}  // namespace language
