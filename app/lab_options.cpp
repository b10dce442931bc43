#include "app/lab_options.hpp"

#include "language/diagnostics.hpp"

namespace app {

void LabOptions::add_to(CLI::App& command) {
  command.add_option("--node", nodes, "A node of the lab; give it once for each")
      ->type_name("HOST:PORT")
      ->allow_extra_args(false);
  command.add_option("--lab", file, "A file that lists the lab's nodes and keys")->type_name("FILE");
  command.add_option("--certs", certificates, "The lab's keys, from 'orchestrator certs'")->type_name("DIR");
}

lab::LabFile LabOptions::read() const {
  auto all = file.empty() ? lab::LabFile{} : lab::read_lab_file(file);
  try {
    for (const auto& node : nodes) all.nodes.push_back(lab::parse_address(node).to_string());
  } catch (const std::invalid_argument& error) {
    throw language::InputError(std::string("--node: ") + error.what());
  }
  if (!certificates.empty()) all.certificates = certificates;
  if (all.nodes.empty()) throw language::InputError("name the nodes with --node HOST:PORT or --lab FILE");
  if (all.certificates.empty())
    throw language::InputError(
        "nodes are reached only over mutual TLS: give --certs DIR, which 'orchestrator certs DIR' makes");
  return all;
}

}  // namespace app
