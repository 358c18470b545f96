#include "lib/yaml/proto_yaml.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <optional>
#include <set>
#include <sstream>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "lib/text/name_index.h"
#include "lib/text/text.h"
#include "lib/text/unicode.h"

namespace deltapolicy {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// Aliases can make a small file stand for a huge tree.
constexpr int kMaxNodes = 1'000'000;
constexpr size_t kMaxBytesFromAliases = 16 << 20;
// Each part is remembered under its path, which is short unless a key is long.
constexpr size_t kUsualPathBytes = 128;
constexpr size_t kMaxFaults = 1000;

int LineOf(const YAML::Node& node) { return node.Mark().line + 1; }

const FieldDescriptor* FindField(const Descriptor& type, std::string_view name) {
  for (int at = 0; at < type.field_count(); ++at) {
    if (type.field(at)->name() == name || type.field(at)->json_name() == name)
      return type.field(at);
  }
  return nullptr;
}

std::string FieldHint(const Descriptor& type, std::string_view name) {
  std::vector<std::string_view> names;
  names.reserve(type.field_count());
  for (int at = 0; at < type.field_count(); ++at) names.push_back(type.field(at)->name());
  if (const auto near = NameIndex(names).Nearest(name))
    return absl::StrCat("did you mean ", names[*near], "?");
  return absl::StrCat("the keys are ", absl::StrJoin(names, ", "));
}

// "RULE_MODE_WARN" is `warn`. The prefix is that of the zero value, "RULE_MODE_UNSPECIFIED".
std::string ShortName(const google::protobuf::EnumValueDescriptor& value) {
  const size_t prefix = value.type()->value(0)->name().rfind('_') + 1;
  return absl::AsciiStrToLower(value.name().substr(prefix));
}

bool IsUtf8(std::string_view text) {
  while (!text.empty()) {
    const CodePoint next = FirstCodePoint(text);
    if (next.value < 0) return false;
    text.remove_prefix(next.bytes);
  }
  return true;
}

class Reader {
 public:
  // Text that was UTF-16, or had escapes, can grow by half.
  Reader(size_t file_bytes, YamlReport& report)
      : report_(report), max_bytes_(2 * file_bytes + kMaxBytesFromAliases) {}

  void ReadMessage(const YAML::Node& node, const std::string& path, Message& message) {
    const Descriptor& type = *message.GetDescriptor();
    std::set<const void*> seen;
    ForEachEntry(node, path, [&](const std::string& key, int line, const YAML::Node& value) {
      const FieldDescriptor* field = FindField(type, key);
      if (field == nullptr) {
        report_.AddFault(line,
                         absl::StrCat("unknown key ", Quote(key), "; ", FieldHint(type, key)));
        return;
      }
      const void* choice = field->real_containing_oneof();
      if (!seen.insert(choice != nullptr ? choice : field).second) {
        report_.AddFault(line, absl::StrCat(Quote(key), " repeats or excludes an earlier key"));
        return;
      }
      const std::string field_path = absl::StrCat(path, "/", field->name());
      report_.Locate(field_path, line);
      ReadField(value, field_path, *field, message);
    });
  }

 private:
  template <typename Visitor>
  void ForEachEntry(const YAML::Node& node, const std::string& path, Visitor visit) {
    if (!node.IsMap()) {
      Expected(path, "keys with values");
      return;
    }
    std::set<std::string> keys;
    for (const auto& entry : node) {
      if (!Count(path, entry.first.Scalar().size() + entry.second.Scalar().size())) return;
      const int line = LineOf(entry.first);
      if (!entry.first.IsScalar() || !IsUtf8(entry.first.Scalar())) {
        report_.AddFault(line, "a key must be plain UTF-8 text");
      } else if (!keys.insert(entry.first.Scalar()).second) {
        report_.AddFault(line,
                         absl::StrCat("the key ", Quote(entry.first.Scalar()), " appears twice"));
      } else {
        visit(entry.first.Scalar(), line, entry.second);
      }
    }
  }

  void ReadField(const YAML::Node& node, const std::string& path, const FieldDescriptor& field,
                 Message& message) {
    if (field.is_map()) {
      ForEachEntry(node, path, [&](const std::string& key, int line, const YAML::Node& value) {
        Message& entry = *message.GetReflection()->AddMessage(&message, &field);
        entry.GetReflection()->SetString(&entry, field.message_type()->map_key(), key);
        const std::string entry_path = absl::StrCat(path, "/", key);
        report_.Locate(entry_path, line);
        ReadValue(value, entry_path, *field.message_type()->map_value(), entry);
      });
    } else if (!field.is_repeated()) {
      ReadValue(node, path, field, message);
    } else if (!node.IsSequence()) {
      Expected(path, "a list, such as [a, b]");
    } else {
      for (const YAML::Node& item : node) {
        if (!Count(path, item.Scalar().size())) return;
        const std::string item_path =
            absl::StrCat(path, "/", message.GetReflection()->FieldSize(message, &field));
        if (!item.IsNull()) report_.Locate(item_path, LineOf(item));
        ReadValue(item, item_path, field, message);
      }
    }
  }

  void ReadValue(const YAML::Node& node, const std::string& path, const FieldDescriptor& field,
                 Message& message) {
    const google::protobuf::Reflection& fields = *message.GetReflection();
    if (field.cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
      ReadMessage(node, path,
                  field.is_repeated() ? *fields.AddMessage(&message, &field)
                                      : *fields.MutableMessage(&message, &field));
    } else if (!node.IsScalar()) {
      Expected(path, "a single value");
    } else {
      ReadScalar(node.Scalar(), path, field, message);
    }
  }

  void ReadScalar(const std::string& text, const std::string& path, const FieldDescriptor& field,
                  Message& message) {
    using google::protobuf::Reflection;
    const Reflection& fields = *message.GetReflection();
    const auto store = [&](auto set, auto add, auto value) {
      (fields.*(field.is_repeated() ? add : set))(&message, &field, value);
    };
    int32_t int32 = 0;
    int64_t int64 = 0;
    const std::string lower = absl::AsciiStrToLower(text);
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_STRING:
        if (!IsUtf8(text)) return Expected(path, "UTF-8 text");
        return field.is_repeated() ? fields.AddString(&message, &field, text)
                                   : fields.SetString(&message, &field, text);
      case FieldDescriptor::CPPTYPE_BOOL:
        if (lower != "true" && lower != "false") return Expected(path, "true or false");
        return store(&Reflection::SetBool, &Reflection::AddBool, lower == "true");
      case FieldDescriptor::CPPTYPE_INT32:
        if (!absl::SimpleAtoi(text, &int32)) return Expected(path, "a whole number");
        return store(&Reflection::SetInt32, &Reflection::AddInt32, int32);
      case FieldDescriptor::CPPTYPE_INT64:
        if (!absl::SimpleAtoi(text, &int64)) return Expected(path, "a whole number");
        return store(&Reflection::SetInt64, &Reflection::AddInt64, int64);
      case FieldDescriptor::CPPTYPE_ENUM:
        if (const std::optional<int> number = ReadEnum(lower, path, *field.enum_type())) {
          store(&Reflection::SetEnumValue, &Reflection::AddEnumValue, *number);
        }
        return;
      default:
        report_.AddFault(path, "this field cannot be given in YAML");
    }
  }

  std::optional<int> ReadEnum(std::string_view lower, const std::string& path,
                              const google::protobuf::EnumDescriptor& type) {
    std::vector<std::string> names;
    for (int at = 1; at < type.value_count(); ++at) {
      names.push_back(ShortName(*type.value(at)));
      if (lower == names.back() || lower == absl::AsciiStrToLower(type.value(at)->name()))
        return type.value(at)->number();
    }
    Expected(path, absl::StrJoin(names, " or "));
    return std::nullopt;
  }

  void Expected(const std::string& path, std::string_view what) {
    report_.AddFault(path, absl::StrCat(path.empty() ? "the file" : Clip(path.substr(1), 200),
                                        " must be ", what));
  }

  // False once the document has grown too large.
  bool Count(std::string_view path, size_t text_bytes) {
    bytes_ += text_bytes + (path.size() > kUsualPathBytes ? path.size() : 0);
    if (++nodes_ < kMaxNodes && bytes_ <= max_bytes_) return true;
    if (!report_.unreadable()) {
      report_.AddFault(1,
                       "the file, with its aliases expanded, is too large: the limits are a "
                       "million values, and 16 MiB of text from aliases");
      report_.MarkUnreadable();
    }
    return false;
  }

  YamlReport& report_;
  size_t max_bytes_;
  int nodes_ = 0;
  size_t bytes_ = 0;
};

// yaml-cpp's LoadAll never ends on some malformed input, so this asks for two documents at most.
int SecondDocumentLine(const std::string& text) {
  class StartFinder : public YAML::EventHandler {
   public:
    int line = 0;
    void OnDocumentStart(const YAML::Mark&) override { line = 0; }
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t) override { Saw(mark); }
    void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t,
                  const std::string&) override {
      Saw(mark);
    }
    void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t,
                         YAML::EmitterStyle::value) override {
      Saw(mark);
    }
    void OnSequenceEnd() override {}
    void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t,
                    YAML::EmitterStyle::value) override {
      Saw(mark);
    }
    void OnMapEnd() override {}

   private:
    void Saw(const YAML::Mark& mark) {
      if (line == 0) line = mark.line + 1;
    }
  };
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  StartFinder finder;
  parser.HandleNextDocument(finder);
  if (!parser.HandleNextDocument(finder)) return 0;
  if (finder.line != 0) return finder.line;
  // An empty document, as after a last "---", is harmless unless yet more follows.
  return parser.HandleNextDocument(finder) ? std::max(finder.line, 1) : 0;
}

// YAML ends a line at a lone CR too, but yaml-cpp does not. UTF-16 is left as it is.
std::string WithLineFeeds(std::string_view text) {
  if (absl::StrContains(text, '\0')) return std::string(text);
  return absl::StrReplaceAll(text, {{"\r\n", "\n"}, {"\r", "\n"}});
}

// These look like spaces in an editor, so the faults that they cause make no sense alone.
void ReportOddSpaces(std::string_view text, YamlReport& report) {
  int number = 0;
  for (std::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    line = line.substr(0, line.find('#'));
    if (absl::StrContains(line, "\u00a0"))
      return report.AddFault(number, "this line has a no-break space; use a plain one");
    const size_t indent = line.find_first_not_of(" \t");
    if (report.unreadable() && indent != std::string_view::npos && line.find('\t') < indent)
      return report.AddFault(number, "this line is indented with a tab; YAML needs spaces");
  }
}

}  // namespace

int YamlReport::LineOf(std::string_view path) const {
  for (; !path.empty(); path = path.substr(0, std::min(path.rfind('/'), path.size() - 1))) {
    if (const auto found = lines_.find(path); found != lines_.end()) return found->second;
  }
  return 1;
}

void YamlReport::AddFault(int line, std::string message) {
  if (faults_.size() < kMaxFaults) faults_.emplace(line, std::move(message));
}

void YamlReport::AddFault(std::string_view path, std::string message) {
  AddFault(LineOf(path), std::move(message));
}

void YamlReport::AddWarning(std::string_view path, std::string message) {
  if (warnings_.size() < kMaxFaults) warnings_.emplace(LineOf(path), std::move(message));
}

std::vector<std::string> YamlReport::Warnings(std::string_view file_name) const {
  std::vector<std::string> lines;
  lines.reserve(warnings_.size());
  for (const auto& [line, message] : warnings_)
    lines.push_back(absl::StrCat(Printable(file_name), ":", line, ": ", Printable(message)));
  return lines;
}

absl::Status YamlReport::ToStatus(std::string_view file_name) const {
  if (faults_.empty()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrJoin(faults_, "\n", [file_name](std::string* out, const auto& fault) {
        absl::StrAppend(out, Printable(file_name), ":", fault.first, ": ", Printable(fault.second));
      }));
}

YamlReport ParseYaml(std::string_view text, Message& message) {
  YamlReport report;
  const std::string whole = WithLineFeeds(text);
  try {
    const YAML::Node root = YAML::Load(whole);
    if (const int line = SecondDocumentLine(whole))
      report.AddFault(line, "the file must hold one YAML document");
    if (!root.IsNull()) Reader(whole.size(), report).ReadMessage(root, "", message);
  } catch (const YAML::Exception& error) {
    report.AddFault(std::max(error.mark.line + 1, 1), absl::StrCat("not valid YAML: ", error.msg));
    report.MarkUnreadable();
  }
  if (report.has_faults()) ReportOddSpaces(whole, report);
  return report;
}

}  // namespace deltapolicy
