#include "tests/dashboard/browser.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <iostream>

#include "common/regex.hpp"

using nlohmann::json;

bool Browser::installed() {
  if (std::filesystem::exists("/usr/bin/chromedriver")) return true;
  std::cout << "SKIPPED: needs chromium and chromium-driver\n";
  return false;
}

Browser::Browser(const support::ScratchFolder& folder)
    : driver_(folder, {"--port=0"}, {}, "/dev/null", "chromedriver") {
  REQUIRE(driver_.wait_for_output("started successfully"));
  port_ = std::stoi(common::Regex(R"(successfully on port (\d+))").search(driver_.output()).value().groups[1]);
  // No name resolves, so a page that needed anything from outside would fail.
  json arguments = {"--headless",
                    "--disable-gpu",
                    "--disable-background-networking",
                    "--disable-dev-shm-usage",
                    "--window-size=1400,1400",
                    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                    "--user-data-dir=" + (folder / "browser").string()};
  if (geteuid() == 0) arguments.push_back("--no-sandbox");
  const json wanted = {{"goog:chromeOptions", {{"args", arguments}}}, {"goog:loggingPrefs", {{"browser", "SEVERE"}}}};
  session_ += "/" + call("POST", "", {{"capabilities", {{"alwaysMatch", wanted}}}})["sessionId"].get<std::string>();
}

Browser::~Browser() {
  try {
    ask(port_, "DELETE", session_);
  } catch (const std::exception& error) {
    std::cerr << "the browser did not close: " << error.what() << "\n";
  }
}

json Browser::call(const std::string& method, const std::string& path, const json& values) {
  const auto reply = ask(port_, method, session_ + path, {}, values.dump());
  if (reply.status != 200) FAIL(values.dump() << reply.body);
  return json::parse(reply.body)["value"];
}

void Browser::open(const std::string& url) {
  call("POST", "/url", {{"url", url}});
}

json Browser::evaluate(const std::string& expression) {
  return call("POST", "/execute/sync", {{"script", "return " + expression}, {"args", json::array()}});
}

void Browser::await(const std::string& expression) {
  const auto holds = [&] { return evaluate("Boolean(" + expression + ")") == true; };
  if (!support::eventually(holds, std::chrono::milliseconds(100)))
    FAIL(expression << evaluate("document.body.innerText"));
}

void Browser::click(const std::string& selector, const std::string& text) {
  const auto element =
      fmt::format("[...document.querySelectorAll({})].find((e) => e.offsetParent && e.innerText.includes({}))",
                  json(selector).dump(), json(text).dump());
  await(element);
  const auto box = evaluate(element + ".getBoundingClientRect().toJSON()");
  const common::Vec2 middle{box["x"].get<double>() + box["width"].get<double>() / 2,
                            box["y"].get<double>() + box["height"].get<double>() / 2};
  stroke(middle, middle);
}

void Browser::stroke(common::Vec2 from, common::Vec2 to) {
  const auto move = [](common::Vec2 point) {
    return json{{"type", "pointerMove"}, {"duration", 0}, {"x", std::lround(point.x)}, {"y", std::lround(point.y)}};
  };
  const json actions = {
      move(from), {{"type", "pointerDown"}, {"button", 0}}, move(to), {{"type", "pointerUp"}, {"button", 0}}};
  call("POST", "/actions", {{"actions", {{{"type", "pointer"}, {"id", "mouse"}, {"actions", actions}}}}});
}

std::vector<std::string> Browser::errors() {
  std::vector<std::string> errors;
  for (const auto& entry : call("POST", "/se/log", {{"type", "browser"}})) {
    // A picture may be gone by the time it is asked for.
    if (entry["message"].get<std::string>().find("/picture/") == std::string::npos) errors.push_back(entry["message"]);
  }
  return errors;
}
