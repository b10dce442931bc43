#include <fmt/core.h>
#include <sys/utsname.h>

#include <algorithm>
#include <pugixml.hpp>

#include "common/files.hpp"
#include "common/regex.hpp"
#include "common/text.hpp"
#include "control/fmu/archive.hpp"
#include "control/fmu/fmu.hpp"

namespace control {
namespace {

/// The numeric variables in a modelDescription.xml.
class FmuVariables {
 public:
  explicit FmuVariables(pugi::xml_node list) : list_(list) {}

  /// The variable that a signal names, or else the only one that it could be.
  wire::Variable signal(const Settings& signals, const std::string& key, const std::string& causality) const {
    if (const auto* name = signals.find(key)) return one(*name, causality);
    const auto names = names_of(causality);
    if (names.size() == 1) return one(Node::scalar(names[0], signals.where()), causality);
    throw Mistake(signals.where(),
                  fmt::format("the FMU has {} {}s, so 'signals' must name '{}'", names.size(), causality, key),
                  names.empty() ? "" : common::suggest("", names));
  }

  /// The elements that a name means: all of an array's, or the one of `name[3]`, counted from 1.
  std::vector<wire::Variable> find(const Node& name, const std::string& causality) const {
    static const common::Regex element(R"(\A(.+)\[([0-9]{1,6})\]\z)");
    const auto match = element.search(language::as_text(name));
    for (const auto variable : list_.children()) {
      const auto type = type_of(variable);
      const std::string_view own = variable.attribute("name").value();
      const bool whole = own == name.text;
      if (!type || variable.attribute("causality").value() != causality) continue;
      if (!whole && !(match && own == match->groups[1])) continue;
      const auto size = size_of(variable, name);
      std::vector<wire::Variable> elements;
      for (uint32_t index = 0; index < size; ++index) {
        if (!whole && std::to_string(index + 1) != match->groups[2]) continue;
        elements.push_back({variable.attribute("valueReference").as_uint(), *type, size, index});
      }
      if (!elements.empty()) return elements;
    }
    const auto names = names_of(causality);
    throw Mistake(name.where, fmt::format("the FMU has no numeric {} '{}'", causality, name.text),
                  names.empty() ? "" : common::suggest(name.text, names));
  }

 private:
  wire::Variable one(const Node& name, const std::string& causality) const {
    const auto elements = find(name, causality);
    if (elements.size() == 1) return elements[0];
    throw Mistake(name.where, fmt::format("'{}' is an array of {}", name.text, elements.size()),
                  fmt::format("choose an element under 'signals', such as \"{}[1]\"", name.text));
  }

  /// FMI 3 names the element after the type, and FMI 2 its child.
  static std::optional<wire::Type> type_of(pugi::xml_node variable) {
    static const std::map<std::string_view, wire::Type> types = {
        {"Real", wire::Type::float64},  {"Float64", wire::Type::float64}, {"Float32", wire::Type::float32},
        {"Integer", wire::Type::int32}, {"Int32", wire::Type::int32},     {"Boolean", wire::Type::boolean}};
    const bool old = variable.name() == std::string_view("ScalarVariable");
    const auto found = types.find((old ? variable.first_child() : variable).name());
    return found != types.end() ? std::optional(found->second) : std::nullopt;
  }

  uint32_t size_of(pugi::xml_node variable, const Node& name) const {
    constexpr uint64_t largest_array = 100'000;
    uint64_t size = 1;
    for (const auto dimension : variable.children("Dimension")) {
      const auto reference = dimension.attribute("valueReference");
      const auto holder =
          reference.empty() ? dimension : list_.find_child_by_attribute("valueReference", reference.value());
      size *= holder.attribute("start").as_uint();
      if (size > largest_array) {
        throw Mistake(name.where, fmt::format("'{}' has more than {} elements", name.text, largest_array));
      }
    }
    return size;
  }

  std::vector<std::string> names_of(const std::string& causality) const {
    std::vector<std::string> names;
    for (const auto variable : list_.children()) {
      if (!type_of(variable) || variable.attribute("causality").value() != causality) continue;
      names.emplace_back(variable.attribute("name").value());
    }
    return names;
  }

  pugi::xml_node list_;
};

std::string library_of(const Archive& archive, const std::string& identifier) {
  utsname machine{};
  uname(&machine);
  const auto fmi3 = fmt::format("binaries/{}-linux/{}.so", machine.machine, identifier);
  auto fmi2 = fmt::format("binaries/linux{}/{}.so", 8 * sizeof(void*), identifier);
  if (archive.has(fmi3)) return std::string(fmi3);
  if (archive.has(fmi2)) return fmi2;
  archive.refuse(fmt::format("has neither {} nor {}", fmi2, fmi3), "export it with a binary for Linux");
}

std::vector<wire::Parameter> read_parameters(const Node& given, const FmuVariables& variables) {
  std::vector<wire::Parameter> parameters;
  for (const auto& [name, where, value] : language::as_entries(given)) {
    const auto elements = variables.find(Node::scalar(name, where), "parameter");
    const auto values = language::one_or_many(value);
    if (values.size() != elements.size()) {
      throw Mistake(value.where, fmt::format("'{}' takes {} values, not {}", name, elements.size(), values.size()));
    }
    for (size_t i = 0; i < values.size(); ++i) {
      const auto type = elements[i].type;
      parameters.push_back({elements[i], type == wire::Type::boolean ? (language::as_flag(*values[i]) ? 1 : 0)
                                         : type == wire::Type::int32
                                             ? language::as_integer(*values[i], INT32_MIN, INT32_MAX)
                                             : language::as_number(*values[i])});
    }
  }
  return parameters;
}

}  // namespace

Fmu read_fmu(const Settings& controller) {
  constexpr Seconds usual_timeout = 60;
  if (common::files_are_remote()) {
    throw Mistake(controller.where("fmu"), "an FMU is native code, which a node does not run for another machine");
  }
  Fmu fmu{.file = language::as_path(controller["fmu"]),
          .timeout = controller.get("timeout", as_positive_seconds, usual_timeout)};
  const Archive archive(fmu.file, controller.where("fmu"));
  fmu.checksum = archive.checksum();
  const auto text = archive.read("modelDescription.xml");
  pugi::xml_document document;
  if (const auto parsed = document.load_buffer(text.data(), text.size()); !parsed) {
    archive.refuse(fmt::format("has a broken modelDescription.xml: {}", parsed.description()));
  }
  const auto root = document.child("fmiModelDescription");
  const std::string_view version = root.attribute("fmiVersion").value();
  if (!version.starts_with("2.") && !version.starts_with("3.")) {
    archive.refuse(fmt::format("is of FMI version '{}'", version), "export it as FMI 2 or 3");
  }
  const auto interface = root.child("CoSimulation");
  if (interface.empty())
    archive.refuse("is not for co-simulation", "export it with its solver, not for model exchange");
  fmu.version = version[0] - '0';
  fmu.token = root.attribute(fmu.version == 2 ? "guid" : "instantiationToken").value();
  fmu.library = library_of(archive, interface.attribute("modelIdentifier").value());

  const FmuVariables variables(root.child("ModelVariables"));
  const Node none{.kind = Node::Kind::map, .where = controller.where("fmu")};
  const Settings signals(controller.find("signals") != nullptr ? controller["signals"] : none, "'signals'",
                         {"desired", "disturbance", "actual"});
  fmu.desired = variables.signal(signals, "desired", "input");
  fmu.actual = variables.signal(signals, "actual", "output");
  if (signals.find("disturbance") != nullptr) fmu.disturbance = variables.signal(signals, "disturbance", "input");
  if (const auto* given = controller.find("parameters")) fmu.parameters = read_parameters(*given, variables);
  return fmu;
}

}  // namespace control
