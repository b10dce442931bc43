#include "language/csv.hpp"

#include <catch2/catch.hpp>
#include <random>

#include "language/suite.hpp"
#include "tests/support/files.hpp"

namespace {

std::string joined(const std::vector<language::Node>& rows) {
  std::string text;
  for (const auto& row : rows) text += row.to_string();
  return text;
}

std::string rows_in(const std::string& bytes, const std::string& examples = "table.csv") {
  const support::ScratchFolder folder;
  folder.write("table.csv", bytes);
  const auto file = folder.write("suite.yaml", "cases:\n- name: a\n  examples: " + examples +
                                                   "\n  steps: [{assert: digits > 0}, {log: '${as_shown}'}]");
  language::Diagnostics diagnostics;
  const auto suites = language::load_suites({file}, diagnostics);
  diagnostics.throw_if_any();
  return joined(suites.at(0)->cases.at(0).examples);
}

}  // namespace

TEST_CASE("a table is read the same however a spreadsheet saved it") {
  const std::string text = GENERATE("digits,as_shown\n0089,\"0,89 €\"\n1250,\"12,50 €\"\n",
                                    "\xEF\xBB\xBF\"digits\",\"as_shown\"\r\n\"0089\",\"0,89 €\"\r\n1250,\"12,50 €\"",
                                    "digits;as_shown\r0089;0,89 €\r1250;12,50 €\r",
                                    "sep=;\r\nDigits;As Shown\r\n=\"0089\";0,89 €\r\n1250;12,50 €\r\n",
                                    "digits\tas_shown\t\t\n0089\t0,89 €\t\t\n\t\t\t\n1250\t12,50 €\t\t\n\n",
                                    "Amounts, \"spring;;\n;;\n;digits;as_shown\n;0089;0,89 €\n;1250;12,50 €\n",
                                    "digits , as_shown\n 0089 , \"0,89 €\" \ndigits,as_shown\n1250,\"12,50 €\"\n");
  CAPTURE(text);
  CHECK(rows_in(text) == "{digits: 0089, as_shown: 0,89 €}{digits: 1250, as_shown: 12,50 €}");
}

TEST_CASE("a table's cells stay text") {
  CHECK(rows_in("as_shown\n12,50\n\"3,00\"\n") == "{as_shown: 12,50}{as_shown: 3,00}");
  CHECK(rows_in("digits,note\n1,\"a \"\"b\"\"\r\nc\"\n2,\n") == "{digits: 1, note: a \"b\"\nc}{digits: 2, note: }");
  CHECK(rows_in("digits\n${HOME}") == "{digits: $${HOME}}");
  CHECK(rows_in("digits:as_shown\n1:\x80", "{file: table.csv, separator: ':', encoding: windows-1252}") ==
        "{digits: 1, as_shown: €}");
  CHECK(rows_in(std::string("\xFF\xFE"
                            "d\0i\0g\0i\0t\0s\0\n\0"
                            "7\0",
                            18),
                "{file: table.csv, encoding: utf-16}") == "{digits: 7}");
}

TEST_CASE("a table that could be misread is refused at its line") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"digits,as_shown\n1250,12,50\n", "table.csv:2:1: the header has 2 columns, but this row has 3"},
      {"digits,as_shown\r1,2\rTotal\r", "table.csv:3:1: the header has 2 columns, but this row has 1"},
      {"digits,as_shown\n1,\"2\n3,4\n", "table.csv:2:3: this quote is never closed"},
      {"digits,as_shown\n1,\"2\"3\n", "table.csv:2:3: text follows"},
      {"digits,Digits\n1,2\n", "two columns are named 'digits'"},
      {"1250,12.50\n", "choose from as_shown, digits"},
      {"digits,as_shown\n1,2\nTotal,2\n", "table.csv:3:1: this row is a total"},
      {"digits\n", "there are no examples"},
      {"digits,as_shown\n1,a\n2,\x80\n", "table.csv:3:1: this text is not UTF-8"},
      {"PK\3\4", "is a workbook"},
  }));
  CHECK_THROWS_WITH(rows_in(text), Catch::Contains(expected));
}

TEST_CASE("any cells survive being quoted") {
  std::mt19937 random(1);
  const std::string symbols = "a1,;\t\"\n |";
  for (int trial = 0; trial < 500; ++trial) {
    const char separator = ",;\t|"[random() % 4];
    std::string text = std::string("x") + separator + "y\n";
    std::string expected;
    for (const char* name : {"{x: ", ", y: "}) {
      text += '"';
      expected += name;
      for (auto count = 1 + random() % 8; count > 0; --count) {
        expected += symbols[random() % symbols.size()];
        text.append(expected.back() == '"' ? 2 : 1, expected.back());
      }
      text += {'"', separator};
    }
    const auto file = std::make_shared<language::SourceFile>(language::SourceFile{"table.csv", text});
    REQUIRE(joined(language::read_csv(file, {"x", "y"})) == expected + "}");
  }
}
