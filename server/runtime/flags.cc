#include "server/runtime/flags.h"

#include <CLI/CLI.hpp>

#include <iostream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/text/empty_flag.h"

namespace deltapolicy {
namespace {

constexpr int kBadUsage = 2;
constexpr double kSecondsInADay = 86400;

}  // namespace

using Flag = Flags::Flag;

Flag Flag::Checked(Check check) const { return Flag(option_->check(std::move(check))); }
Flag Flag::Needs(Flag other) const { return Flag(option_->needs(other.option_)); }
Flag Flag::Excludes(Flag other) const { return Flag(option_->excludes(other.option_)); }
Flag Flag::Required() const { return Flag(option_->required()); }

Flags::Flags(const std::string& program, const std::string& description, const std::string& version)
    : app_(std::make_unique<CLI::App>(description, program)) {
  app_->set_version_flag("--version", absl::StrCat(program, " ", version));
  app_->option_defaults()->always_capture_default();
}

Flags::~Flags() = default;

void Flags::Footer(const std::string& text) {
  app_->footer(text);
  app_->get_formatter()->enable_footer_formatting(false);
}

void Flags::Group(const std::string& heading) { app_->option_defaults()->group(heading); }

Flag Flags::Switch(const std::string& name, bool& value, const std::string& help) {
  return Flag(app_->add_flag(name, value, help));
}

Flag Flags::Text(const std::string& name, std::string& value, const std::string& help) {
  return Flag(app_->add_option(name, value, help)).Checked([](const std::string& text) {
    return text.empty() ? "must not be empty" : "";
  });
}

Flag Flags::Texts(const std::string& name, std::vector<std::string>& values,
                  const std::string& help) {
  return Flag(app_->add_option(name, values, help));
}

Flag Flags::Count(const std::string& name, int& value, int least, int most,
                  const std::string& help) {
  return Flag(app_->add_option(name, value, help)->check(CLI::Range(least, most)));
}

Flag Flags::Count(const std::string& name, int64_t& value, int64_t least, int64_t most,
                  const std::string& help) {
  return Flag(app_->add_option(name, value, help)->check(CLI::Range(least, most)));
}

Flag Flags::Seconds(const std::string& name, absl::Duration& value, double least,
                    const std::string& help) {
  const auto set = [&value](double seconds) { value = absl::Seconds(seconds); };
  return Flag(app_->add_option_function<double>(name, set, help)
                  ->check(CLI::Range(least, kSecondsInADay))
                  ->default_str(absl::StrCat(absl::ToDoubleSeconds(value))));
}

void Flags::CheckTogether(std::function<std::string()> check) {
  checks_.push_back(std::move(check));
}

std::optional<int> Flags::Parse(int argc, const char* const* argv) {
  try {
    if (const std::string fault = FaultOfEmptyFlag(argc, argv); !fault.empty())
      throw CLI::ValidationError(fault);
    app_->parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app_->exit(error) == 0 ? 0 : kBadUsage;
  }
  for (const auto& check : checks_) {
    if (const std::string fault = check(); !fault.empty()) {
      std::cerr << fault << "\n";
      return kBadUsage;
    }
  }
  return std::nullopt;
}

}  // namespace deltapolicy
