#include "tests/nodes/node_process.hpp"

#include <algorithm>

NodeProcess::NodeProcess(const std::filesystem::path& keys, std::vector<std::string> options,
                         std::vector<std::string> environment)
    : arguments_(std::move(options)), environment_(std::move(environment)) {
  arguments_.insert(arguments_.begin(), {"node", "--certs", keys});
  if (std::ranges::count(arguments_, "--listen") == 0) arguments_.insert(arguments_.end(), {"--listen", "127.0.0.1:0"});
  start();
}

void NodeProcess::start() {
  program_.emplace(folder, arguments_, environment_);
  address_.clear();
}

const std::string& NodeProcess::address() {
  const std::string before = "listening on ";
  if (!address_.empty()) return address_;
  if (!program_->wait_for_output(before))
    throw std::runtime_error("the node did not start: " + program_->wait().errors);
  const auto output = program_->output();
  const auto at = output.find(before) + before.size();
  return address_ = output.substr(at, output.find('\n', at) - at);
}

void NodeProcess::restart() {
  *(std::ranges::find(arguments_, "--listen") + 1) = address();
  program_.reset();
  start();
}
