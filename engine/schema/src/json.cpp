#include <cairn/schema/json.hpp>

#include <nlohmann/json.hpp>

#include <cmath>
#include <map>
#include <sstream>
#include <utility>

namespace cairn {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t deepest_nesting = 200;

/// The parser has no option for trailing commas, so they become spaces first, which keeps every line number.
void blank_trailing_commas(std::string& text) {
    std::size_t comma = std::string::npos;
    char previous = '[';
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::string_view rest = std::string_view(text).substr(at);
        if (rest.starts_with("//")) {
            at = std::min(text.find_first_of("\r\n", at), text.size());
        } else if (rest.starts_with("/*")) {
            at = std::min(text.find("*/", at + 2), text.size()) + 1;
        } else if (!std::string_view(" \t\r\n").contains(rest.front())) {
            if (comma != std::string::npos && (rest.front() == '}' || rest.front() == ']')) {
                text[comma] = ' ';
            }
            const bool follows_value = !std::string_view("[{,:").contains(std::exchange(previous, rest.front()));
            comma = rest.front() == ',' && follows_value ? at : std::string::npos;
            if (rest.front() == '"') {
                for (++at; at < text.size() && text[at] != '"'; ++at) {
                    at += text[at] == '\\' ? 1 : 0;
                }
            }
        }
    }
}

/// Builds a value from the parser's events, noting the line that the parser has reached at each.
class Builder : public Json::json_sax_t {
public:
    Builder(const std::string& text, std::string_view file, bool allows_repeats)
        : text_(text), stream_(text), file_(std::make_shared<const std::string>(file)),
          allows_repeats_(allows_repeats) {}

    Result<Value> build() {
        if (!Json::sax_parse(stream_, this, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true)) {
            return std::unexpected(std::move(error_));
        }
        return std::move(root_);
    }

    bool null() override { return add({}); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(static_cast<double>(value)); }
    bool number_unsigned(number_unsigned_t value) override { return add(static_cast<double>(value)); }
    bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
    bool string(string_t& value) override { return add(std::move(value)); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Map()); }
    bool start_array(std::size_t /*size*/) override { return open(List()); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        Container& object = open_.back();
        Map& entries = *object.value.get_if<Map>();
        const auto [known, is_new] = object.keys.try_emplace(name, entries.size());
        if (is_new) {
            entries.push_back({located(std::move(name)), {}});
        } else if (!allows_repeats_) {
            return refuse(fmt("'{}' is given twice", name));
        }
        object.current = known->second;
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const Json::exception& problem) override {
        // The library's own text starts with an exception's name and the place.
        const std::string_view text = problem.what();
        const std::size_t dash = text.find(" - ");
        return refuse(
            fmt("not valid JSON: {}", text.substr(dash != std::string::npos ? dash + 3 : text.find(']') + 2)));
    }

private:
    struct Container {
        Value value;
        /// The index of each, and of the one whose value comes next.
        std::map<std::string, std::size_t> keys;
        std::size_t current = 0;
    };

    /// The last character read is not counted: after a number it may be the line's end.
    int line() {
        const auto read = static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        for (; counted_ + 1 < read; ++counted_) {
            const char letter = text_[counted_];
            line_ += letter == '\n' || (letter == '\r' && text_[counted_ + 1] != '\n') ? 1 : 0;
        }
        return line_;
    }

    Value located(Value value) {
        value.origin = {file_, line()};
        return value;
    }

    bool add(Value value) { return place(located(std::move(value))); }

    bool place(Value value) {
        if (open_.empty()) {
            root_ = std::move(value);
        } else if (auto* list = open_.back().value.get_if<List>()) {
            list->push_back(std::move(value));
        } else {
            (*open_.back().value.get_if<Map>())[open_.back().current].value = std::move(value);
        }
        return true;
    }

    bool open(Value container) {
        open_.push_back({located(std::move(container))});
        return open_.size() <= deepest_nesting || refuse(fmt("nested more than {} deep", deepest_nesting));
    }

    bool close() {
        Value finished = std::move(open_.back().value);
        open_.pop_back();
        return place(std::move(finished));
    }

    bool refuse(std::string message) {
        error_ = {.message = std::move(message), .file = *file_, .line = line()};
        return false;
    }

    std::string_view text_;
    std::istringstream stream_;
    std::shared_ptr<const std::string> file_;
    bool allows_repeats_;
    std::size_t counted_ = 0;
    int line_ = 1;
    std::vector<Container> open_;
    Value root_;
    Error error_;
};

Json to_library_json(const Value& value) {
    if (const auto* boolean = value.get_if<bool>()) {
        return *boolean;
    }
    if (const auto* number = value.get_if<double>()) {
        const bool whole = *number == std::floor(*number) && std::abs(*number) < 0x1p53;
        return whole ? Json(static_cast<std::int64_t>(*number)) : Json(*number);
    }
    if (const auto* text = value.get_if<std::string>()) {
        return *text;
    }
    if (const auto* vector = value.get_if<Vec3>()) {
        return to_library_json(List{vector->x, vector->y, vector->z});
    }
    if (const auto* rotation = value.get_if<Quat>()) {
        return to_library_json(List{rotation->x, rotation->y, rotation->z, rotation->w});
    }
    if (const auto* list = value.get_if<List>()) {
        Json array = Json::array();
        for (const Value& item : *list) {
            array.push_back(to_library_json(item));
        }
        return array;
    }
    if (const auto* map = value.get_if<Map>()) {
        Json object = Json::object();
        for (const Entry& entry : *map) {
            object[entry.key.as<std::string>()] = to_library_json(entry.value);
        }
        return object;
    }
    return nullptr;
}

Result<Value> parse(std::string_view text, std::string_view file, bool allows_repeats) {
    std::string tidied(text);
    blank_trailing_commas(tidied);
    return Builder(tidied, file, allows_repeats).build();
}

} // namespace

Result<Value> parse_json(std::string_view text, std::string_view file) {
    return parse(text, file, /*allows_repeats=*/false);
}

Result<Value> parse_external_json(std::string_view text) {
    return parse(text, "", /*allows_repeats=*/true);
}

Result<Value> parse_document(std::string_view text, std::string_view file, int newest_version) {
    Result<Value> document = parse_json(text, file);
    CAIRN_TRY(document);
    auto* entries = document->get_if<Map>();
    if (entries == nullptr) {
        return at(*document, fail("expected a JSON object, got {}", describe(*document)));
    }
    // For editors.
    std::erase_if(*entries, [](const Entry& entry) { return entry.key.as<std::string>() == "$schema"; });
    if (const Value* version = document->find("version")) {
        const auto* number = version->get_if<double>();
        if (number == nullptr || *number < 1 || *number != std::floor(*number)) {
            return at(*version, fail("version: expected a whole number from 1, got {}", describe(*version)));
        }
        if (*number > newest_version) {
            return at(*version,
                      fail("this is version {} of its format, and Cairn {} reads up to version {}: update Cairn",
                           *number, CAIRN_VERSION, newest_version));
        }
        std::erase_if(*entries, [](const Entry& entry) { return entry.key.as<std::string>() == "version"; });
    }
    return document;
}

std::string to_json(const Value& value) {
    return to_library_json(value).dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string to_json_line(const Value& value) {
    std::vector<std::string> items;
    if (const auto* map = value.get_if<Map>()) {
        for (const Entry& entry : *map) {
            items.push_back(fmt("{}: {}", to_json_line(entry.key), to_json_line(entry.value)));
        }
        return items.empty() ? "{}" : fmt("{{ {} }}", join(items));
    }
    return to_library_json(value).dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace cairn
