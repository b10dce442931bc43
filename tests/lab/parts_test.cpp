#include <catch2/catch.hpp>

#include "lab/address.hpp"
#include "lab/certificates.hpp"
#include "lab/outbox.hpp"
#include "lab/suite_files.hpp"
#include "language/diagnostics.hpp"
#include "tests/support/files.hpp"

using Catch::Contains;
namespace fs = std::filesystem;

TEST_CASE("keys are their owner's alone, are never overwritten, and are checked before use") {
  using Role = lab::Credentials::Role;
  const support::ScratchFolder folder;
  lab::make_lab_keys(folder / "keys");
  const auto node = lab::issue_node_keys(folder / "keys", "rig-1");
  for (const auto& entry : fs::recursive_directory_iterator(folder.path()))
    CHECK((entry.status().permissions() & (fs::perms::group_all | fs::perms::others_all)) == fs::perms::none);
  CHECK(!exists(node / "ca.key"));
  CHECK(lab::Credentials(node, Role::node).node == "rig-1");
  CHECK(lab::Credentials(folder / "keys", Role::coordinator).node.empty());
  CHECK_THROWS_WITH(lab::make_lab_keys(folder / "keys"), Contains("already holds keys"));
  CHECK_THROWS_WITH(lab::issue_node_keys(folder / "keys", "rig-1"), Contains("already holds keys"));
  CHECK_THROWS_WITH(lab::issue_node_keys(folder / "keys", "../x"), Contains("cannot name a node"));
  CHECK_THROWS_WITH(lab::Credentials(folder / "none", Role::node), Contains("orchestrator certs"));

  permissions(node / "cert.key", fs::perms::others_read, fs::perm_options::add);
  CHECK_THROWS_WITH(lab::Credentials(node, Role::node), Contains("chmod 600"));
  lab::make_lab_keys(folder / "other");
  copy_file(folder / "other/ca.pem", folder / "keys/ca.pem", fs::copy_options::overwrite_existing);
  CHECK_THROWS_WITH(lab::Credentials(folder / "keys", Role::node), Contains("cannot be used"));
}

TEST_CASE("addresses and lab files are read, and their mistakes named") {
  CHECK(lab::parse_address("[fd00::5]:7400").host == "fd00::5");
  CHECK(lab::parse_address("[fd00::5]:7400").to_string() == "[fd00::5]:7400");
  for (const auto* wrong : {"rig", "rig:", ":1", "rig:65536", "rig:1x", "fd00::5", "http://rig:1", "a:1, b:2", ""})
    CHECK_THROWS_AS(lab::parse_address(wrong), std::invalid_argument);
  const support::ScratchFolder folder;
  const auto read = lab::read_lab_file(folder.write("lab.yaml",
                                                    "\xEF\xBB\xBF"
                                                    "certs: keys\r\nnodes:\r\n- a:1\r\n- b:2\r\n"));
  CHECK(read.nodes == std::vector<std::string>{"a:1", "b:2"});
  CHECK(read.certificates == folder / "keys");
  CHECK_THROWS_WITH(lab::read_lab_file(folder.write("lab.yaml", "nodes:\n- a\ncert: x")),
                    Contains("lab.yaml:2:3") && Contains("'certs'"));
}

TEST_CASE("a node gets the files that the suites name or keep beside them, whole, and no others") {
  const support::ScratchFolder folder;
  const auto suite =
      folder.write("lab/suite.yaml", "variables: {a: {file: ../named.txt}, b: {env: PATH}, c: '../data/${x}'}");
  std::string large(700'000, 'x');
  for (size_t i = 0; i < large.size(); ++i) large[i] = static_cast<char>(i * i % 251);
  for (const auto* name :
       {"named.txt", "unnamed.txt", "data/1.png", "lab/.ssh/id", "lab/keys/ca.key", "lab/images/ok.png"})
    folder.write(name, large);
  lab::SuiteFiles files(folder / "lab/keys");
  files.read_file(suite, 1);
  lab::SentFiles sent(
      [&](const lab::FileQuery& query) { return lab::decode<lab::FileAnswer>(lab::encode(files.answer(query))); });

  for (const auto* name : {"named.txt", "data/1.png", "lab/images/ok.png"})
    CHECK((sent.read_file(folder / name, 1) == large));
  for (const auto* name : {"unnamed.txt", "lab/../unnamed.txt", "lab/.ssh/id", "lab/keys/ca.key"})
    CHECK_THROWS_WITH(sent.read_file(folder / name, 1), Contains("is not sent to nodes"));
  CHECK_THROWS_WITH(sent.read_file(folder / "lab/missing.png", 1), Contains("No such file"));
  CHECK(sent.environment_variable("PATH").has_value());
  CHECK(!sent.environment_variable("HOME").has_value());
  CHECK(!sent.files_under(folder.path()).has_value());
}

TEST_CASE("the outbox keeps each run's results, with any bytes, until they are stored") {
  const support::ScratchFolder folder;
  lab::Kept first{.record =
                      reports::CaseRecord{.id = 7, .steps = {{.pictures = {{1.5, "\xFF", std::string("\0\xD8", 2)}}}}}};
  lab::Kept second{.abandoned = {8}};
  {
    lab::Outbox outbox(folder / "outbox.sqlite");
    outbox.keep("run", first);
    outbox.keep("run", second);
  }
  lab::Outbox outbox(folder / "outbox.sqlite");
  CHECK(!outbox.oldest("another"));
  CHECK(lab::encode(outbox.oldest("run").value()) == lab::encode(first));
  outbox.note_stored("run", first.serial);
  CHECK(outbox.oldest("run").value().abandoned == second.abandoned);
  outbox.note_stored("run", second.serial);
  CHECK(!outbox.oldest("run"));
}
