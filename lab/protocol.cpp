#include "lab/protocol.hpp"

#include <nlohmann/json.hpp>

#include "lab/errands.hpp"

template <class Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
  static void to_json(json& to, const std::optional<Value>& value) { to = value ? json(*value) : json(); }
  static void from_json(const json& from, std::optional<Value>& value) {
    value = from.is_null() ? std::nullopt : std::optional(from.get<Value>());
  }
};

// A field that is missing keeps its default, so what an earlier release kept can still be read. If a struct gains a
// field, the structured binding fails to compile until it is listed here.
#define WIRE_FIELD_IN(field) \
  if (from.contains(#field)) from[#field].get_to(whole.field);
#define WIRE_FIELD_OUT(field) to[#field] = whole.field;
#define WIRE_DECLARATION(Type)                             \
  template <>                                              \
  struct nlohmann::adl_serializer<Type> {                  \
    using Value = Type;                                    \
    static void to_json(json& to, const Value& whole);     \
    static void from_json(const json& from, Value& whole); \
  };
#define WIRE_DEFINITION(Type, ...)                                                 \
  void nlohmann::adl_serializer<Type>::to_json(json& to, const Value& whole) {     \
    [[maybe_unused]] const auto& [__VA_ARGS__] = whole;                            \
    NLOHMANN_JSON_PASTE(WIRE_FIELD_OUT, __VA_ARGS__)                               \
  }                                                                                \
  void nlohmann::adl_serializer<Type>::from_json(const json& from, Value& whole) { \
    NLOHMANN_JSON_PASTE(WIRE_FIELD_IN, __VA_ARGS__)                                \
  }
#define WIRE_FORM(Type, ...) WIRE_DECLARATION(Type) WIRE_DEFINITION(Type, __VA_ARGS__)

WIRE_FORM(common::Vec2, x, y)
WIRE_FORM(common::Range, low, high)
WIRE_FORM(common::Area, x, y)
WIRE_FORM(vision::Box, x, y, width, height)
WIRE_FORM(vision::TextLine, text, confidence, box, certainty, second_reading)
WIRE_FORM(vision::Located::Place, area, box, disabled)
WIRE_FORM(vision::Located, outcome, places, evidence)
WIRE_FORM(vision::Reading, lines, problem, camera_at_fault, located)
WIRE_FORM(screens::ImageFile, name, bytes)
WIRE_DECLARATION(screens::Locator)
WIRE_FORM(screens::Relation, side, anchor)
WIRE_DEFINITION(screens::Locator, text, image, kind, relations)
WIRE_FORM(screens::Inquiry, locators, digits)
WIRE_FORM(control::Batch, study, points, recorded, wants_traces, portable)
WIRE_FORM(control::BatchResult, scores, traces, workers)
WIRE_FORM(vision::DisplaySetup, corners, region, language)
WIRE_FORM(reports::Picture, exposed, text, jpeg)
WIRE_FORM(reports::Attachment, name, text)
WIRE_FORM(reports::StepRecord, depth, role, name, arguments, source, started, seconds, verdict, message, pictures,
          response, watched, attachments)
WIRE_FORM(reports::CaseRecord, id, attempt, key, suite, name, description, source, tags, terminal, model, software,
          node, critical, verdict, message, started, seconds, measurements, steps)
WIRE_FORM(reports::GantrySpan, terminal, activity, started, seconds)
WIRE_FORM(reports::RigEvent, time, kind, device, message)
WIRE_FORM(reports::TerminalInfo, name, model, software)
WIRE_FORM(execution::Want, lane, pin_attempts)
WIRE_FORM(execution::Setback, lane, suite, cause)
WIRE_FORM(execution::Wishes, setbacks, ended, claims, abandoned, wants)
WIRE_FORM(execution::Grant, lane, id, attempt)
WIRE_FORM(execution::Orders, grants, later, idle, allowed, refused, course, at)
WIRE_FORM(lab::NodeInfo, name, rig, simulated, virtual_clock, terminals, devices, workers, reads_screens, holder,
          finishing)
WIRE_FORM(lab::Kept, serial, record, abandoned, twin)
WIRE_FORM(lab::Collect, run, stored)
WIRE_FORM(lab::Handover, kept, finishing)
WIRE_FORM(lab::Lease, run, holder, number, node, first_terminal, paths, include_tags, exclude_tags, case_globs,
          variables, only_keys, retries, seed, faults, terminals_to_recover)
WIRE_FORM(lab::OfferedCase, id, lanes, wrong_pins, right_pin, gantry_time, total_time)
WIRE_FORM(lab::DeclinedCase, entry, mistakes, required)
WIRE_FORM(lab::Offer, card_tries, cases, declined, margin_to_finish)
WIRE_FORM(lab::Farewell, trouble, bad_input)
WIRE_FORM(lab::News, lease, clock, offer, spans, events, began, steps, kept, wishes, farewell)
WIRE_FORM(lab::Helpers, readers, simulators)
WIRE_FORM(lab::Instructions, lease, orders, stored, helpers)
WIRE_FORM(lab::FileQuery, kind, name, largest_megabytes, offset)
WIRE_FORM(lab::FileAnswer, text, size, files, error, advice)
WIRE_FORM(lab::Errand, kind, task, bulk)
WIRE_FORM(lab::ErrandResult, answer)
WIRE_FORM(lab::ScreenTask, width, height, setup, inquiry)

namespace lab {

std::string version() {
  return ORCHESTRATOR_VERSION " (protocol 1)";
}

template <class Value>
std::string encode(const Value& value) {
  std::string bytes;
  nlohmann::json::to_cbor(value, bytes);
  return bytes;
}

template <class Value>
Value decode(std::string_view bytes) {
  return nlohmann::json::from_cbor(bytes).get<Value>();
}

#define WIRE_VALUE(Type)                    \
  template std::string encode(const Type&); \
  template Type decode(std::string_view);

WIRE_VALUE(NodeInfo)
WIRE_VALUE(Kept)
WIRE_VALUE(Collect)
WIRE_VALUE(Handover)
WIRE_VALUE(Lease)
WIRE_VALUE(News)
WIRE_VALUE(Instructions)
WIRE_VALUE(FileQuery)
WIRE_VALUE(FileAnswer)
WIRE_VALUE(Errand)
WIRE_VALUE(ErrandResult)
WIRE_VALUE(ScreenTask)
WIRE_VALUE(vision::Reading)
WIRE_VALUE(control::Batch)
WIRE_VALUE(control::BatchResult)

}  // namespace lab
