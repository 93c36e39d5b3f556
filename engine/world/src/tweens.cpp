#include <cairn/world/tweens.hpp>

#include "easing.hpp"
#include "named_field.hpp"

#include <cairn/schema/field.hpp>
#include <cairn/world/warnings.hpp>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace cairn {
namespace {

/// Sums of `dt` fall short by a rounding error.
constexpr double slack = 1e-9;

/// The animation of one field. It holds only data, so that it is saved and hashed through its schema.
struct Tween {
    Entity entity;
    /// Empty for the entity itself.
    std::string part;
    std::string field;
    Value from;
    Value to;
    double seconds = 0;
    /// Since the call, the delay included.
    double elapsed = 0;
    bool started = false;
    TweenOptions options;
    /// Whether the same call made the tween before it, which has the message for both.
    bool follows = false;

    static const Record& schema() {
        static const Record record{
            "Tween",
            "",
            {
                cairn::field<&Tween::entity>("entity", ""),
                cairn::field<&Tween::part>("part", ""),
                cairn::field<&Tween::field>("field", ""),
                cairn::field<&Tween::from>("from", ""),
                cairn::field<&Tween::to>("to", ""),
                cairn::field<&Tween::seconds>("seconds", ""),
                cairn::field<&Tween::elapsed>("elapsed", ""),
                cairn::field<&Tween::started>("started", ""),
                cairn::field<&Tween::options>("options", ""),
                cairn::field<&Tween::follows>("follows", ""),
            },
        };
        return record;
    }

    double cycles() const { return seconds > 0 ? (elapsed - options.delay) / seconds : 1; }
    bool is_at_end() const { return options.loop == TweenLoop::none && cycles() >= 1 - slack; }

    auto key() const { return std::tuple(entity.index, std::string_view(part), std::string_view(field)); }
};

/// Oldest first.
struct Tweens {
    std::vector<Tween> all;
};

/// Nothing once its entity, its part or its field is gone.
std::optional<NamedField> field_of(World& world, const Tween& tween) {
    PartStore* part = tween.part.empty() ? nullptr : world.parts.find(tween.part).value_or(nullptr);
    if (!world.entities.alive(tween.entity) || (!tween.part.empty() && (part == nullptr || !part->has(tween.entity)))) {
        return std::nullopt;
    }
    const Result<NamedField> tweened = NamedField::find(world, {tween.entity, part}, tween.field);
    return tweened ? std::optional(*tweened) : std::nullopt;
}

/// A save or a reload may have changed the field under the tween, so this is checked at each step.
Status check_goal(const Type& type, Value& goal, const World& world) {
    CAIRN_TRY(conform(type, goal, entity_lookup(world)));
    return check_blendable(type, goal);
}

/// Takes out of a goal what a later one sets. Returns whether anything is left, as it may be of a struct.
bool give_way(Value& goal, const Value& later) {
    Map* members = goal.get_if<Map>();
    if (members == nullptr || later.get_if<Map>() == nullptr) {
        return false;
    }
    Map left;
    for (Entry& member : *members) {
        const auto rival = std::ranges::find(later.as<Map>(), member.key, &Entry::key);
        if (rival == later.as<Map>().end() || give_way(member.value, rival->value)) {
            left.push_back(std::move(member));
        }
    }
    *members = std::move(left);
    return !members->empty();
}

/// Clears its entity, which marks it for removal. The next of the same call, if there is one, takes its message.
void drop_tween(std::vector<Tween>& all, std::size_t index) {
    all[index].entity = {};
    for (std::size_t next = index + 1; !all[index].follows && next < all.size() && all[next].follows; ++next) {
        if (all[next].entity) {
            all[next].options.done = std::move(all[index].options.done);
            all[next].follows = false;
            break;
        }
    }
}

/// Drops each tween whose field later ones have taken over.
void drop_replaced(std::vector<Tween>& all, std::span<const std::size_t> starting) {
    std::map<decltype(Tween().key()), std::vector<std::size_t>> rivals;
    for (const std::size_t index : starting) {
        rivals[all[index].key()].push_back(index);
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
        // One that ends in this tick gets there first, as when the next is queued behind it.
        const auto found = all[index].started && !all[index].is_at_end() ? rivals.find(all[index].key()) : rivals.end();
        for (const std::size_t later : std::views::reverse(found != rivals.end() ? found->second : starting.first(0))) {
            if (later == index) {
                break;
            }
            if (!give_way(all[index].to, all[later].to)) {
                drop_tween(all, index);
                break;
            }
        }
    }
}

/// Returns whether the tween has reached its end.
Result<bool> apply(World& world, Tween& tween, const NamedField& tweened) {
    const Result<Value> present = tweened.get();
    CAIRN_TRY(present);
    CAIRN_TRY(check_goal(tweened.type(), tween.to, world));
    if (tween.from.is_nil() || !conform(tweened.type(), tween.from, entity_lookup(world))) {
        Result<Value> start = tweened.start();
        CAIRN_TRY(start);
        tween.from = std::move(*start);
    }
    const double cycles = tween.cycles();
    const bool ends = tween.is_at_end();
    double fraction = ends ? 1 : std::fmod(cycles, 1);
    if (tween.options.loop == TweenLoop::ping_pong && std::fmod(cycles, 2) >= 1) {
        fraction = 1 - fraction;
    }
    CAIRN_TRY(tweened.set(blend(tweened.type(), tween.from, tween.to, eased(tween.options.ease, fraction), *present)));
    return ends;
}

Result<Value> save_tweens(World& world) {
    std::vector<Tween> living = world.service<Tweens>()->all;
    std::erase_if(living,
                  [&](const Tween& tween) { return !world.entities.alive(tween.entity) || tween.entity.is_local(); });
    return encode(living);
}

void hash_tweens(World& world, Hasher& hasher) {
    for (const Tween& tween : world.service<Tweens>()->all) {
        if (world.entities.alive(tween.entity) && !tween.entity.is_local()) {
            Value fields = encode(tween);
            // Recordings that were made without it keep their hashes.
            std::erase_if(*fields.as_table(), [](const Entry& entry) { return entry.key == Value("follows"); });
            hash(hasher, fields);
        }
    }
}

/// Their entities need not exist.
Result<std::vector<Tween>> read_tweens(const Value& saved) {
    const auto as_it_is = [](const Value& value) -> Result<Entity> {
        const auto* entity = value.get_if<Entity>();
        return entity != nullptr && !entity->is_local() ? Result<Entity>(*entity)
                                                        : fail("expected a shared entity, got {}", describe(value));
    };
    return decode<std::vector<Tween>>(saved.is_nil() ? List() : saved, as_it_is);
}

Status restore_tweens(World& world, const SavedState& saved) {
    return read_tweens(saved.state).transform([&](std::vector<Tween>&& shared) {
        // A patch may have added one to an entity that play has destroyed.
        std::erase_if(shared, [&](const Tween& tween) { return !world.entities.alive(tween.entity); });
        std::vector<Tween>& all = world.service<Tweens>()->all;
        std::erase_if(all, [](const Tween& tween) { return !tween.entity.is_local(); });
        all.append_range(std::views::as_rvalue(shared));
    });
}

/// A tween of the start that is still under way follows the patch. One that has ended stays ended.
void patch_tweens(Value& saved, const Value& old_start, const Value& start) {
    const auto read = [](const Value& value) { return read_tweens(value).value_or(std::vector<Tween>()); };
    const auto find = [](const std::vector<Tween>& all, const Tween& like) {
        const auto found = std::ranges::find_if(
            all, [&](const Tween& tween) { return tween.entity == like.entity && tween.key() == like.key(); });
        return found != all.end() ? &*found : nullptr;
    };
    if (old_start == start) {
        return;
    }
    const std::vector<Tween> old = read(old_start);
    const std::vector<Tween> fresh = read(start);
    std::vector<Tween> merged;
    for (Tween& tween : read(saved)) {
        const Tween* before = find(old, tween);
        const Tween* after = find(fresh, tween);
        const bool is_of_start = before != nullptr && before->to == tween.to && before->seconds == tween.seconds;
        if (is_of_start && after != nullptr) {
            std::tie(tween.to, tween.seconds, tween.options) = std::tie(after->to, after->seconds, after->options);
        }
        if (!is_of_start || after != nullptr) {
            merged.push_back(std::move(tween));
        }
    }
    for (const Tween& tween : fresh) {
        if (find(old, tween) == nullptr && find(merged, tween) == nullptr) {
            merged.push_back(tween);
        }
    }
    saved = encode(merged);
}

} // namespace

const Record& TweenOptions::schema() {
    static const Record record{
        "TweenOptions",
        "The last argument of `cairn.tween`.",
        {
            field<&TweenOptions::ease>("ease", "`back` and `elastic` pass the goal and come back to it."),
            field<&TweenOptions::delay>("delay", "Before it starts, from the value that the field has then.",
                                        {.unit = "s", .range = Range{0, 1e9}}),
            field<&TweenOptions::loop>("loop", "One that loops goes on until it is cancelled."),
            field<&TweenOptions::real_time>("real_time", "Whether it goes on while the game is paused or slowed."),
            field<&TweenOptions::done>("done", "A message to send to the entity at the end."),
        },
    };
    return record;
}

void add_tweens(World& world) {
    world.add_service<Tweens>();
    world.save_hooks.push_back(
        {.name = "tweens", .save = save_tweens, .restore = restore_tweens, .hash = hash_tweens, .patch = patch_tweens});
}

Status start_tween(World& world, TweenTarget target, Value goals, double seconds, const TweenOptions& options) {
    if (goals.as_table() == nullptr || goals.as_table()->empty()) {
        return fail("expected a table of fields and their goals, as in {{ position = vec3(0, 1, 0) }}, got {}",
                    describe(goals));
    }
    if (seconds < 0 || (seconds < 1e-6 && options.loop != TweenLoop::none)) {
        return fail("a tween cannot take {} seconds", seconds);
    }
    CAIRN_TRY(check_access(world, target.entity, Effect::writes));
    const std::string part = target.part != nullptr ? target.part->name() : "";
    std::vector<Tween> made;
    for (Entry& goal : *goals.as_table()) {
        const std::string name =
            goal.key.get_if<std::string>() != nullptr ? goal.key.as<std::string>() : describe(goal.key);
        const Result<NamedField> tweened = NamedField::find(world, target, name);
        if (!tweened) {
            return in_part(world, target.entity, part, tweened.error());
        }
        Status valid = check_goal(tweened->type(), goal.value, world);
        if (valid && tweened->type().or_asset && tweened->get().value_or(Value()).get_if<std::string>() != nullptr) {
            valid = fail("is an asset's ID, so it has no fields of its own to tween");
        }
        if (!valid) {
            return in_part(world, target.entity, part, in_field(std::move(valid.error()), name).error());
        }
        made.push_back({target.entity, part, name, {}, std::move(goal.value), seconds, 0, false, options});
        // One message for the call, not one for each field.
        made.back().options.done = made.size() == 1 ? options.done : "";
        made.back().follows = made.size() > 1;
    }
    world.service<Tweens>()->all.append_range(std::move(made));
    return {};
}

Status cancel_tweens(World& world, TweenTarget target, const std::string& field) {
    CAIRN_TRY(NamedField::find(world, target, field));
    CAIRN_TRY(check_access(world, target.entity, Effect::writes));
    const std::string_view part = target.part != nullptr ? std::string_view(target.part->name()) : "";
    std::vector<Tween>& all = world.service<Tweens>()->all;
    for (std::size_t index = 0; index < all.size(); ++index) {
        if (all[index].entity == target.entity && all[index].part == part && all[index].field == field) {
            drop_tween(all, index);
        }
    }
    return {};
}

void drop_tweens(World& world, TweenTarget target) {
    // They are only marked, since this may be called while they step.
    for (Tween& tween : world.service<Tweens>() != nullptr ? world.service<Tweens>()->all : std::span<Tween>()) {
        if (tween.entity == target.entity && tween.part == target.part->name()) {
            tween.entity = {};
        }
    }
}

Status step_tweens(World& world) {
    std::vector<Tween>& all = world.service<Tweens>()->all;
    const auto step_of = [&](const Tween& tween) {
        if (world.rerunning && tween.entity.is_local()) {
            return 0.0;
        }
        return tween.options.real_time ? world.tick_length : world.dt;
    };
    std::vector<std::size_t> starting;
    for (std::size_t index = 0; index < all.size(); ++index) {
        Tween& tween = all[index];
        tween.elapsed += step_of(tween);
        if (!tween.started && tween.elapsed > tween.options.delay + slack && world.entities.alive(tween.entity)) {
            tween.started = true;
            starting.push_back(index);
        }
    }
    if (!starting.empty()) {
        drop_replaced(all, starting);
    }

    std::vector<std::pair<Entity, std::string>> messages;
    for (Tween& tween : all) {
        const std::optional<NamedField> tweened = field_of(world, tween);
        Result<bool> ended = tweened && tween.started && step_of(tween) > 0 ? apply(world, tween, *tweened) : false;
        if (!ended) {
            ended.error().message += " (in a tween)";
            return in_part(world, tween.entity, tween.part, std::move(ended.error()));
        }
        if (*ended && !tween.options.done.empty()) {
            warn_if_unhandled(world, fmt("`done` of a tween of {}", tween.field), tween.options.done);
            messages.emplace_back(tween.entity, "on_" + tween.options.done);
        }
        tween.entity = tweened && !*ended ? tween.entity : Entity();
    }
    std::erase_if(all, [](const Tween& tween) { return !tween.entity; });
    for (const auto& [entity, handler] : messages) {
        CAIRN_TRY(send(world, entity, handler, {}));
    }
    return {};
}

} // namespace cairn
