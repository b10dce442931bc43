#include "devices/command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "common/text.hpp"
#include "devices/bytes.hpp"
#include "devices/sdl/commands.hpp"
#include "language/interpreter.hpp"
#include "language/yaml_reader.hpp"

namespace devices {
namespace {

using language::DeviceStep;
using language::Mistake;
using By = Selector::By;

constexpr Seconds default_watch = 2;

Selector read_selector(const DeviceStep& step) {
  static const std::map<std::string, By> choices = {
      {"text", By::text},     {"line", By::line}, {"regex", By::regex}, {"prompt", By::prompt},
      {"method", By::method}, {"id", By::id},     {"event", By::event}, {"any", By::any}};
  const bool lines = step.device->kind == language::Device::Kind::lines;
  const auto selects = [](const Node::Entry& entry) { return choices.contains(entry.key); };
  const auto& entries = step.arguments.entries;
  const std::string advice = lines ? "text, line, regex, prompt, event and any" : "method, id, event and any";
  if (std::count_if(entries.begin(), entries.end(), selects) != 1) {
    throw Mistake(step.step->where, fmt::format("'{}' needs exactly one of {}", step.step->name, advice));
  }
  const auto& [key, where, value] = *std::find_if(entries.begin(), entries.end(), selects);
  const auto by = choices.at(key);
  const auto& session = member(step.arguments, "session");
  if ((by <= By::id && (by <= By::prompt) != lines) || (lines && session.is_scalar())) {
    throw Mistake(value.where, fmt::format("the messages of '{}' are not selected like this", step.device->name),
                  "use one of " + advice);
  }
  if (by == By::any && !language::as_flag(value)) throw Mistake(value.where, "'any' can only be true");
  // A misspelt name would pass any `never`.
  if (by == By::method) sdl::check_method(value);
  return {by, value.text, session.text};
}

Times read_times(const Node& node) {
  const auto count = [](const Node& value, int least) { return language::as_integer(value, least, 1'000'000'000); };
  if (node.text == "never") return {0, 0};
  if (node.text == "any") return {0, Times::unbounded};
  if (node.is_scalar() && json_integer(Node::scalar(node.text))) return {count(node, 0), count(node, 0)};
  if (node.entries.size() == 1) {
    const auto& [key, where, value] = node.entries[0];
    if (key == "exactly") return {count(value, 0), count(value, 0)};
    if (key == "at_least") return {count(value, 1), Times::unbounded};
    if (key == "at_most") return {0, count(value, 1)};
    if (key == "between" && value.items.size() == 2) {
      const int least = count(value.items[0], 0);
      return {least, count(value.items[1], std::max(least, 1))};
    }
  }
  throw Mistake(node.where, fmt::format("'{}' does not say how many times", node.to_string()),
                "write 2, never, any, {at_least: 2}, {at_most: 2} or {between: [1, 3]}");
}

std::shared_ptr<Reactions> read_reactions(const DeviceStep& step, const char* every_time) {
  Reactions reactions{.into = step.into};
  const auto body = [&](const char* name) {
    return step.step->bodies.contains(name) ? &step.step->bodies.at(name) : nullptr;
  };
  reactions.first_time = body("do_once");
  reactions.every_time = body(every_time);
  if (const auto* condition = step.arguments.find("valid_if")) reactions.valid_if = *condition;
  if (!step.variables && step.into.empty()) return nullptr;
  if (step.variables) reactions.variables = *step.variables;
  return std::make_shared<Reactions>(std::move(reactions));
}

Command read_expect(const DeviceStep& step) {
  const auto& arguments = step.arguments;
  Expectation expected{.selector = read_selector(step),
                       .pin = member(arguments, "pin").text,
                       .source = step.step->where.file_and_line(),
                       .reactions = read_reactions(step, "do")};
  expected.answers = !step.step->bodies.empty();
  const auto by = expected.selector.by();
  if (by == By::prompt) expected.times.most = Times::unbounded;
  if (!expected.pin.empty()) expected.times = {0, Times::unbounded};
  if (const auto* times = arguments.find("times")) expected.times = read_times(*times);
  expected.timeout = read_timeout(step, "timeout", expected.times.never() ? default_watch : expected.timeout);
  if (const auto* with = arguments.find("with")) {
    if (by <= By::prompt) throw Mistake(with->where, "a line has no parameters", "use a regex, or 'valid_if'");
    for (const auto* item : language::one_or_many(*with)) expected.with.push_back(*item);
    for (const auto& item : expected.with) language::as_entries(item);
  }
  if (expected.times.never() && (expected.reactions || !expected.with.empty())) {
    throw Mistake(step.step->where, "with 'never', any selected message fails, so there is nothing to verify or do",
                  "to forbid only some, write 'times: any' and a 'valid_if'");
  }
  const auto captures = by == By::regex ? common::Regex(member(arguments, "regex").text).capture_count() : 0;
  if (step.into.size() > std::max<size_t>(captures, 1)) {
    throw Mistake(member(arguments, "into").where,
                  fmt::format("{} variables, but only {} to capture", step.into.size(), std::max<size_t>(captures, 1)));
  }
  return Expect{std::move(expected), step.name == "expect"};
}

Command read_send(const DeviceStep& step) {
  const auto* text = step.arguments.find("text");
  const auto* hex = step.arguments.find("bytes");
  if ((text == nullptr) == (hex == nullptr)) throw Mistake(step.step->where, "'send' needs either text or bytes");
  if (hex != nullptr) return Send{from_hex(hex->text), false};
  return Send{text->is_scalar() ? text->text : to_json(*text)};
}

Command read_serial_test(const DeviceStep& step) {
  const auto& arguments = step.arguments;
  const auto folder = step.step->where.resolve(member(arguments, "folder").text);
  tos::Config config;
  if ((arguments.find("config") == nullptr) == (arguments.find("file") == nullptr)) {
    throw Mistake(step.step->where, "'serial_test' needs either a config or a file");
  }
  if (const auto* name = arguments.find("config")) {
    const auto file = language::as_path(*name);
    config = tos::load_config(file, arguments.find("folder") != nullptr ? folder : file.parent_path());
  } else {
    const auto given = [&](const char* key, const char* otherwise) {
      return json_string(arguments.find(key) != nullptr ? member(arguments, key).text : otherwise);
    };
    const auto test = json_object({{"file name", member(arguments, "file")},
                                   {"label", given("label", "")},
                                   {"regex", member(arguments, "regex")},
                                   {"expr", given("expr", "")},
                                   {"qqvga size", given("qqvga", "false")}});
    config = tos::read_config(json_object({{"data type", given("type", "image-grayscale")},
                                           {"delay after", json_number(0)},
                                           {"test data", json_array({test})}}),
                              folder);
  }
  if (config.tests.empty()) throw Mistake(step.step->where, "this configuration has no tests");
  if (const auto* lines = arguments.find("in_flight")) config.lines_in_flight = language::as_integer(*lines, 1, 3);
  config.result_timeout = read_timeout(step, "timeout", config.result_timeout);
  return SerialTest{std::make_shared<tos::Config>(std::move(config))};
}

Command read_command(const DeviceStep& step) {
  const auto& arguments = step.arguments;
  if (step.name == "expect" || step.name == "arm") return read_expect(step);
  if (step.name == "send") return read_send(step);
  if (step.name == "serial_test") return read_serial_test(step);
  if (step.name == "await") return Await{};
  if (step.name == "reconnect") return Reopen{};
  if (step.name == "unpin") return Unpin{member(arguments, "name").text};
  if (step.name == "raise") return Raise{member(arguments, "event").text, member(arguments, "params")};
  if (step.name == "run_after") return RunAfter{read_timeout(step, "delay", 0), read_reactions(step, "steps")};
  return sdl::read_command(step);
}

// Where some values are only stand-ins, a mistake counts if it lies in one that is written out.
void check_literals(const DeviceStep& step) {
  try {
    make_command(step);
  } catch (const Mistake& mistake) {
    for (const auto& entry : step.step->arguments.entries) {
      const auto& [file, line, column] = entry.value.where;
      const bool here = file == mistake.where.file && line == mistake.where.line && column == mistake.where.column;
      if (here && entry.value.to_string().find("${") == std::string::npos) throw;
    }
  }
}

void check_reactions(const DeviceStep& step, const language::Rig& rig) {
  auto variables = *step.variables;
  auto unknown = step.into;
  unknown.insert(unknown.end(), {"message", "groups", "occurrence"});
  for (const auto& name : unknown) variables.assign(name, {Node::scalar("1"), false});
  if (const auto* condition = step.arguments.find("valid_if")) {
    const language::Expression expression(condition->text);
    for (const auto& name : expression.names()) {
      variables.expand(Node::scalar("${" + name + "}", condition->where));
    }
  }
  language::Interpreter interpreter(std::move(variables), &rig, nullptr, true);
  for (const char* name : {"do_once", "do", "steps"}) {
    if (!step.step->bodies.contains(name)) continue;
    const auto& steps = step.step->bodies.at(name);
    if (language::needs_terminal(steps)) throw Mistake(step.step->where, "a reaction cannot use a terminal");
    interpreter.start({{"", &steps}});
    while (const auto event = interpreter.next()) {
      if (event->kind != language::Interpreter::Event::Kind::act) continue;
      const auto* inner = std::get_if<DeviceStep>(&event->action);
      if (inner != nullptr) check_step(*inner, rig);
      reaction_command(event->action, *event->step, *step.device);
    }
  }
}

}  // namespace

Seconds read_timeout(const DeviceStep& step, const char* name, Seconds otherwise) {
  const auto* given = step.arguments.find(name);
  const Seconds time = given != nullptr ? language::as_duration(*given) : otherwise;
  if (given != nullptr && time > longest_timeout) throw Mistake(given->where, "a device waits for at most 24 h");
  return time;
}

Command make_command(const DeviceStep& step) {
  try {
    return read_command(step);
  } catch (const Malformed& error) {
    throw Mistake(step.step->where, error.what());
  }
}

bool is_action(const Command& command) {
  return command.index() >= Command(Reopen{}).index();
}

bool may_wait(const Command& command) {
  const auto* expect = std::get_if<Expect>(&command);
  return (expect != nullptr && expect->waits) || std::holds_alternative<Await>(command) ||
         std::holds_alternative<Reopen>(command) || std::holds_alternative<SerialTest>(command) ||
         std::holds_alternative<AppService>(command) || std::holds_alternative<RunLoop>(command);
}

StepEstimate check_step(const DeviceStep& step, const language::Rig& rig) {
  constexpr Seconds typical_answer = 0.05;
  constexpr Seconds usual_timeout = 10;
  constexpr double bits_per_payload_byte = 16;  // With base64, start and stop bits, and the acknowledgements.
  if (step.variables) check_reactions(step, rig);
  if (step.unknown) {
    check_literals(step);
    return {typical_answer, usual_timeout};
  }
  const auto command = make_command(step);
  if (const auto* test = std::get_if<SerialTest>(&command)) {
    const auto& config = *test->config;
    Seconds time = -config.delay_after;
    for (const auto& each : config.tests) {
      time += config.delay_after + each.payload.size() * bits_per_payload_byte / step.device->ports[0].baud;
    }
    return {time, time + config.tests.size() * config.result_timeout};
  }
  if (!may_wait(command)) return {};
  const auto* expect = std::get_if<Expect>(&command);
  if (expect == nullptr) return {typical_answer, usual_timeout};
  return {expect->expectation.times.never() ? expect->expectation.timeout : typical_answer,
          expect->expectation.timeout};
}

std::optional<Command> reaction_command(const language::Action& action, const language::Step& step,
                                        const language::Device& device) {
  if (std::holds_alternative<language::Note>(action) || std::holds_alternative<language::Fail>(action)) return {};
  const auto* inner = std::get_if<DeviceStep>(&action);
  if (inner != nullptr && inner->device != &device) {
    throw Mistake(step.where, fmt::format("a reaction on '{}' cannot use another device", device.name));
  }
  if (inner != nullptr && inner->unknown) return {};
  auto command = inner != nullptr ? make_command(*inner) : Await{};
  if (!may_wait(command)) return command;
  throw Mistake(step.where, fmt::format("a reaction runs at once, so it cannot hold '{}'", step.name),
                "use 'arm' to expect something, and 'run_after' to wait");
}

}  // namespace devices
