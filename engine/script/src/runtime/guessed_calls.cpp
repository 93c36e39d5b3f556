#include "guessed_calls.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/scene/spawn_log.hpp>

#include <algorithm>

namespace cairn {
namespace {

/// Which of an entity's properties one of its setters or methods writes.
std::span<const std::string> properties_written_by(const std::string& member) {
    static const std::map<std::string, std::vector<std::string>> written{
        {"position", {"position"}}, {"world_position", {"position"}},       {"translate", {"position"}},
        {"rotation", {"rotation"}}, {"world_rotation", {"rotation"}},       {"rotate", {"rotation"}},
        {"look_at", {"rotation"}},  {"teleport", {"position", "rotation"}}, {"scale", {"scale"}},
        {"visible", {"visible"}}};
    const auto found = written.find(member);
    return found != written.end() ? found->second : std::span<const std::string>();
}

} // namespace

std::uint64_t command_of(const Value& written) {
    return SpawnLog::likeness_of(written).exact;
}

Result<Value> call_guessed(GuessedWrites& guessed, TweenTarget target, const Function& function,
                           std::span<const Value> arguments, const std::function<Result<Value>()>& call) {
    const std::string& name = function.name;
    List command{target.part != nullptr ? target.part->name() : "", name};
    command.append_range(arguments);
    // A correction moves an effect a little, and it is still the same effect.
    const SpawnLog::Likeness likeness = SpawnLog::likeness_of(command);
    const std::span<const std::string> written = properties_written_by(target.part == nullptr ? name : "");
    if (written.empty()) {
        // The rest of an entity's own members say how it is to be, and so can be repeated.
        const bool is_event =
            target.part != nullptr ? function.form == Form::call : function.effect == Effect::runs_parts;
        return is_event ? guessed.call_once(target.entity, likeness.rough, call) : call();
    }
    const std::uint64_t hash = name == "translate" || name == "rotate" ? likeness.rough : likeness.exact;
    bool is_new = false;
    for (const std::string& property : written) {
        is_new = guessed.begin_write(target, property, hash) || is_new;
    }
    Result<Value> result = is_new ? call() : Value();
    for (const std::string& property : is_new ? written : written.first(0)) {
        guessed.end_write(target, property, hash);
    }
    return result;
}

} // namespace cairn
