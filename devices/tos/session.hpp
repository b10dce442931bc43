#pragma once

#include <functional>

#include "devices/tos/host.hpp"
#include "protocols/link.hpp"

namespace devices::tos {

enum class Verbosity { summary, test, all };

/// Runs a configuration over a link in real time, and prints its progress and summary a line at a time.
/// Tells whether every test passed.
bool run_session(protocols::Link& link, const std::shared_ptr<const Config>& config, Verbosity verbosity,
                 const std::function<void(const std::string&)>& print);

std::string summary_line(size_t total, size_t completed, size_t passed);

}  // namespace devices::tos
