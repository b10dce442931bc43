#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "common/resources.hpp"
#include "language/step_kind.hpp"
#include "tests/authoring/tools.hpp"

using Catch::Contains;

TEST_CASE("an installation that was moved starts a lab whose nightly passes") {
  const support::ScratchFolder folder;
  const auto ended = run_shell(folder, fmt::format(R"(
    '{}' --install '{}' --prefix "$PWD/first" >/dev/null
    mv first 'a prefix'
    PATH="$PWD/a prefix/bin:$PATH"
    mkdir lab && cd lab
    orchestrator init
    orchestrator check scenarios examples config
    orchestrator scenarios --list
    orchestrator scenarios/nightly.yaml --include smoke)",
                                                   CMAKE_COMMAND, common::program_folder().string()));
  CHECK(ended.status == 0);
  for (const char* file : {"share/man/man1/orchestrator.1.gz", "share/bash-completion/completions/orchestrator",
                           "share/orchestrator/firmware/feeder.hex", "lib/udev/rules.d/70-orchestrator.rules"}) {
    CHECK(std::filesystem::file_size(folder / "a prefix" / file) > 100);
  }
}

TEST_CASE("init replaces nothing, and adds a CI recipe that the lab's runs ignore") {
  const support::ScratchFolder folder;
  CHECK(run_shell(folder, "orchestrator init lab && echo mine > lab/README.md").status == 0);
  CHECK_THAT(run_shell(folder, "orchestrator init lab --ci github").output, Contains("Wrote 1 file, and kept"));
  CHECK(support::file_text(folder / "lab/README.md") == "mine\n");
  CHECK(run_shell(folder, "orchestrator init lab --ci jenkins && test -s lab/Jenkinsfile").status == 0);
  CHECK(run_shell(folder, "cd lab && test -s .github/workflows/nightly.yml && orchestrator check .").status == 0);
  CHECK(run_shell(folder, "orchestrator init lab/README.md").status == 2);
}

TEST_CASE("steps lists every built-in step and the lab's keywords") {
  const Lab lab;
  lab.write("scenarios/own.yaml",
            "keywords: {refund: {description: Pays back., parameters: [sum, {tip: 0}], steps: [cancel]}}\n"
            "import: keywords/payment.yaml");
  const auto listed = support::run_program(lab, {"steps"}).output;
  for (const auto& kind : language::step_kinds()) CHECK_THAT(listed, Contains("- " + kind.example));
  CHECK_THAT(listed, Contains("refund (sum, tip)\n    Pays back.\n    - refund: {sum: <sum>}\n"));
  CHECK_THAT(listed, Contains("present card\n    Runs insert_card, see.\n"));
  CHECK(support::run_program(lab, {"steps", "absent.yaml"}).status == 2);
}

TEST_CASE("a run with --list shows the selection and runs nothing") {
  const Lab lab;
  const auto listed = lab.run({"scenarios/nightly.yaml", "--list", "--case", "A wrong*"});
  CHECK(listed.status == 0);
  CHECK_THAT(listed.output, Contains("Nightly: A wrong PIN is refused  (middle)") && Contains("3 case runs"));
  CHECK(!exists(listed.out));
}

TEST_CASE("check finds a mistake in any kind of file in a folder") {
  const auto [file, before] = GENERATE(table<std::string, std::string>({{"config/rigs/hardware.yaml", "homing:"},
                                                                        {"config/models/touch.yaml", "hold:"},
                                                                        {"config/twin/reference.yaml", "grbl:"},
                                                                        {"scenarios/keywords/sdl.yaml", "steps:"}}));
  const Lab lab;
  lab.edit(file, before, "x" + before);
  const auto checked = support::run_program(lab, {"check", std::filesystem::path(file).parent_path()});
  CHECK(checked.status == 2);
  CHECK_THAT(checked.errors, Contains(file + ":") && Contains("did you mean"));
}

TEST_CASE("a mistaken command line gets advice") {
  const Lab lab;
  const auto errors = [&](const std::vector<std::string>& words) { return support::run_program(lab, words).errors; };
  CHECK_THAT(errors({"scenarios/soak.yaml", "--repaet", "2"}), Contains("did you mean '--repeat'?"));
  CHECK_THAT(errors({"config/rigs/twin.yaml"}), Contains("give a rig with --rig"));
  CHECK_THAT(support::run_program(lab, {"help", "init"}).output, Contains("--ci"));
}

TEST_CASE("the shell completes commands, options, choices and files") {
  const Lab lab;
  lab.write("two words.yaml", "");
  const auto completed = [&](const std::string& words) {
    return run_shell(lab, fmt::format(R"(source <(orchestrator completion bash); set +e
                                         COMP_WORDS=(orchestrator {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
                                         _orchestrator; printf '%s;' "${{COMPREPLY[@]}}")",
                                      words))
        .output;
  };
  CHECK(completed("doc") == "doctor;");
  CHECK(completed("scenarios/nightly.yaml --rer") == "--rerun-failed;");
  CHECK(completed("init --ci j") == "jenkins;");
  CHECK(completed("check --rig tw") == "twin;two words.yaml;");
  CHECK(completed("report two") == ";");
  CHECK(completed("check --list scenarios/ni") == "scenarios/nightly.yaml;");
}

TEST_CASE("the manual has each command with its options, and the steps") {
  const auto manual = support::run_program(support::ScratchFolder(), {"manual"}).output;
  CHECK_THAT(manual, Contains(R"(.SS "\&run FILE_OR_DIR...")") && Contains(R"(\-\-rerun\-failed DIR)") &&
                         Contains(R"(\-\-ci {github,jenkins})") && Contains("enter_pin"));
}

TEST_CASE("starting the program loads no picture or video codecs") {
  const auto libraries = run_shell(support::ScratchFolder(), "ldd \"$(command -v orchestrator)\"").output;
  CHECK_THAT(libraries, Contains("opencv_core") && !Contains("imgcodecs") && !Contains("videoio"));
}
