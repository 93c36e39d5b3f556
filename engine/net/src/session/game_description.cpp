#include <cairn/net/game_description.hpp>

#include "messages.hpp"

#include <ranges>

namespace cairn {
namespace {

std::set<std::string> action_names(const InputSettings& input) {
    std::set<std::string> names;
    const auto add = [&](const auto& whose) {
        names.insert_range(std::views::keys(whose.actions));
        names.insert_range(std::views::keys(whose.axes));
    };
    add(input);
    std::ranges::for_each(input.players, add);
    return names;
}

} // namespace

Settings adopted_settings(Settings host, const Settings& own) {
    host.title = own.title;
    host.game_version = own.game_version;
    host.icon = own.icon;
    host.save_folder = own.save_folder;
    host.window = own.window;
    host.packages = own.packages;
    host.graphics = own.graphics;
    host.script_timeout = own.script_timeout;
    if (action_names(host.input) == action_names(own.input) && host.input.players.size() == own.input.players.size()) {
        host.input = own.input;
    }
    return host;
}

Status check_same_files(const GameDescription& host, const GameDescription& own) {
    const auto [theirs, ours] = std::ranges::mismatch(host.files, own.files);
    if (ours != own.files.end() && (theirs == host.files.end() || ours->first <= theirs->first)) {
        return fail("this game's files are not the host's: {} {}", ours->first,
                    host.files.contains(ours->first) ? "differs" : "is only on this machine");
    }
    return theirs == host.files.end()
               ? Status()
               : fail("this game's files are not the host's: {} is only on the host", printable(theirs->first));
}

} // namespace cairn
