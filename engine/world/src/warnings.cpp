#include <cairn/world/warnings.hpp>

#include <cairn/core/log.hpp>
#include <cairn/core/text.hpp>
#include <cairn/world/world.hpp>

#include <algorithm>
#include <set>

namespace cairn {
namespace {

constexpr std::string_view handler_prefix = "on_";

struct LoggedWarnings {
    std::set<std::string> messages;
};

} // namespace

void warn_once(World& world, const std::string& message) {
    if (world.ensure_service<LoggedWarnings>().messages.insert(message).second) {
        log::warning(message);
    }
}

void warn_if_unhandled(World& world, std::string_view sender, const std::string& message) {
    const std::string handler = fmt("{}{}", handler_prefix, message);
    if (std::ranges::none_of(world.parts.registered(), [&](const auto& store) { return store->handles(handler); })) {
        warn_once(world, fmt("{}: no part type has {} to handle the message '{}'{}", sender, handler, message,
                             suggest_message(world, message)));
    }
}

std::string suggest_message(const World& world, const std::string& message) {
    std::set<std::string> messages;
    for (const auto& store : world.parts.registered()) {
        for (const std::string& method : store->method_names()) {
            if (method.starts_with(handler_prefix)) {
                messages.insert(method.substr(handler_prefix.size()));
            }
        }
    }
    if (messages.contains(message)) {
        return "";
    }
    const std::string unprefixed =
        message.starts_with(handler_prefix) ? message.substr(handler_prefix.size()) : message;
    return suggest(unprefixed, std::vector(std::from_range, messages));
}

} // namespace cairn
