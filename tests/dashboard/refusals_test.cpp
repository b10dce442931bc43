#include <catch2/catch.hpp>

#include "tests/dashboard/served.hpp"
#include "tests/protocols/loopback.hpp"

TEST_CASE("every page, picture, file and command needs the token") {
  const Lab lab;
  const Served served(lab, {"serve", "scenarios/soak.yaml"});
  auto wrong = served.token;
  wrong.back() ^= 1;
  for (const std::string path : {"/", "/api/state", "/api/runs", "/metrics", "/pages/live.js", "/shared/style.css",
                                 "/picture/1", "/runs/a/report.html", "/api/start", "/api/stop", "/nothing"}) {
    for (const auto* method : {"GET", "POST"}) {
      CAPTURE(method, path);
      const std::string body = R"({"suites": [0]})";
      CHECK(ask(served.port, method, path, {}, body).status == 401);
      CHECK(ask(served.port, method, path + "?token=", {}, body).status == 401);
      CHECK(ask(served.port, method, path + "?token=" + served.token.substr(1), {}, body).status == 401);
      CHECK(ask(served.port, method, ("/t/" + wrong).append(path), {}, body).status == 401);
      CHECK(ask(served.port, method, path, {{"Authorization", "Bearer " + wrong}}, body).status == 401);
    }
  }
  CHECK(served.state()["state"] == "idle");
  CHECK(ask(served.port, "GET", "/metrics?a=b&token=" + served.token).status == 200);
  CHECK(ask(served.port, "GET", "/metrics", {{"Authorization", "Bearer " + served.token}}).status == 200);
  CHECK_THAT(served.get("/").head, Catch::Contains("default-src 'self'") && Catch::Contains("frame-ancestors 'none'"));
  CHECK(Served(lab, {"serve"}).token != served.token);
}

TEST_CASE("another site's name or origin is refused, even with the token") {
  const Lab lab;
  const Served served(lab, {"serve", "--allow-host", "Rig.example"}, {"ORCHESTRATOR_TOKEN=a-token-of-our-own-choice"});
  const auto status = [&](const Headers& headers) {
    return ask(served.port, "GET", "/api/state?token=a-token-of-our-own-choice", headers).status;
  };
  const auto own = "127.0.0.1:" + std::to_string(served.port);
  for (const auto* host : {"other.example", "localhost.other.example", "127.0.0.1.other.example:80", "", "[", ":80"})
    CHECK(status({{"Host", host}}) == 403);
  for (const std::string& origin :
       std::vector<std::string>{"http://other.example", "null", "", "http://127.0.0.1:1", "http://" + own + "0"})
    CHECK(status({{"Origin", origin}}) == 403);
  CHECK(status({{"Origin", "http://" + own}}) == 200);
  CHECK(status({{"Host", "localhost:9000"}, {"Origin", "http://localhost:9000"}}) == 200);
  CHECK(status({{"Host", "rig.example"}, {"Origin", "https://rig.example"}}) == 200);
}

TEST_CASE("malformed requests and commands are refused, and the dashboard goes on") {
  const Lab lab;
  const Served served(lab, {"serve", "scenarios/soak.yaml"});
  const auto start_with = [&](const std::string& body) {
    return ask(served.port, "POST", "/api/start?token=" + served.token, {}, body).status;
  };
  for (const auto* body : {"{", "[]", "{}", R"({"suites": []})", R"({"suites": [1]})", R"({"suites": [-1]})",
                           R"({"suites": ["scenarios/nightly.yaml"]})", R"({"suites": [0], "rounds": 0})"}) {
    CAPTURE(body);
    CHECK(start_with(body) == 400);
  }
  CHECK(start_with(std::string(5000, '[')) == 400);
  CHECK(ask(served.port, "POST", "/api/start", {{"Content-Length", "1000000"}}).status == 413);
  CHECK(send_bytes(served.port, "not HTTP\r\n\r\n").status == 400);
  CHECK(served.get("/%zz").status == 400);
  CHECK(served.get("/api/stop").status == 405);
  CHECK(served.post("pause").status == 409);
  CHECK(served.post("speed", {{"speed", 2}}).status == 409);
  CHECK(served.get("/picture/x").status == 404);
  CHECK(served.state()["state"] == "idle");
}

TEST_CASE("only the files of reports are served") {
  const Lab lab;
  REQUIRE(lab.run_suite("suite: Old\ncases: [{name: A, steps: [log: a]}]", {"--out", "results/a run"}).status == 0);
  lab.write("private.json", "{}");
  lab.write("results/a run/notes.json", "{}");
  lab.write("results/broken/journal.sqlite", "not a journal");
  std::filesystem::create_symlink(lab / "private.json", lab / "results/a run/evidence/link.json");
  std::filesystem::remove(lab / "results/a run/report.html");
  const Served served(lab, {"serve"});

  std::map<std::string, nlohmann::json> runs;
  const auto listing = nlohmann::json::parse(served.get("/api/runs").body);
  for (const auto& run : listing["runs"]) runs[run["name"]] = run;
  CHECK(runs.at("broken")["state"] == "unreadable");
  CHECK(runs.at("a run")["totals"]["passed"] == 1);
  CHECK(runs.at("a run")["has_report"] == false);
  served.order("report", {{"run", "a run"}});
  CHECK(served.get("/runs/a%20run/report.html").status == 200);
  CHECK(served.post("report", {{"run", ".."}}).status == 404);
  for (const auto* path : {"/runs/a%20run/notes.json", "/runs/a%20run/journal.sqlite", "/runs/../private.json",
                           "/runs/a%20run/evidence/../../../private.json", "/runs/a%20run/%2e%2e/%2e%2e/private.json",
                           "/runs/a%20run/evidence/link.json", "/runs/a%20run", "/pages/../../README.md"}) {
    CAPTURE(path);
    CHECK(served.get(path).status == 404);
  }
}

TEST_CASE("bad options are refused before anything is served") {
  const Lab lab;
  const auto refusal = [&](const std::vector<std::string>& arguments,
                           const std::vector<std::string>& environment = {}) {
    const auto ended = support::run_program(lab, arguments, environment);
    CHECK(ended.status == 2);
    CHECK(ended.output.empty());
    return ended.errors;
  };
  LoopbackPort taken;
  taken.listen();
  CHECK_THAT(refusal({"serve", "--listen", taken.host_and_port()}), Catch::Contains("cannot listen"));
  CHECK_THAT(refusal({"serve", "--listen", "127.0.0.1:70000"}), Catch::Contains("HOST:PORT"));
  CHECK_THAT(refusal({"serve"}, {"ORCHESTRATOR_TOKEN=short"}), Catch::Contains("ORCHESTRATOR_TOKEN"));
  CHECK_THAT(refusal({"serve", "absent.yaml"}), Catch::Contains("absent.yaml"));
  CHECK_THAT(refusal({"scenarios/soak.yaml", "--speed", "2"}), Catch::Contains("--watch"));
  CHECK_THAT(refusal({"record", "scenarios/soak.yaml", "--rig", "twin"}), Catch::Contains("--force"));
  CHECK_THAT(refusal({"record", "scenarios/soak.yaml/a.yaml", "--rig", "twin"}), Catch::Contains("cannot write"));
  CHECK_THAT(refusal({"record", "--rig", "twin", "--terminal", "lfet"}), Catch::Contains("did you mean 'left'"));
}
