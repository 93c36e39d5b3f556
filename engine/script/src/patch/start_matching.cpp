#include "matching.hpp"
#include "part_rows.hpp"

#include <cairn/core/hash.hpp>
#include <cairn/schema/patch.hpp>

#include <ranges>

namespace cairn {
namespace {

/// Hashes of what can be seen of an entity, whichever handles and asset IDs its start gave out.
struct Likeness {
    /// The names of its parts, and of those that the game declared.
    std::uint64_t parts = 0;
    std::uint64_t own_parts = 0;
    std::uint64_t position = 0;
    /// Its fields, tags and visibility.
    std::uint64_t contents = 0;
    /// All of it and of what is under it.
    std::uint64_t whole = 0;
    int depth = 0;
    /// Its parent's place among the nodes.
    std::optional<std::size_t> parent;
};

class StartSide {
public:
    explicit StartSide(const GameState& state) : nodes(state.world.nodes), rows(state.world), likenesses(nodes.size()) {
        std::unordered_map<std::uint64_t, std::uint64_t> texts;
        for (const Graph::Column& column : state.graph.columns) {
            for (const auto& [serial, item] : column.values) {
                const auto* text = std::get_if<std::string_view>(&item);
                texts[serial] += text != nullptr && !is_made_id(*text) ? hash_bytes(*text) : 0;
            }
        }
        for (const auto& [node, likeness] : std::views::zip(nodes, likenesses)) {
            likeness = likeness_of(node);
            likeness.contents += texts[node.serial];
        }
        for (const auto& [node, likeness] : std::views::zip(nodes, likenesses) | std::views::reverse) {
            Hasher hasher;
            hasher.add_text(node.name);
            hasher.add(node.pose);
            hasher.add(std::array{likeness.contents, likeness.whole});
            likeness.whole = hasher.finish();
            if (likeness.parent) {
                likenesses[*likeness.parent].whole += likeness.whole;
            }
        }
    }

    std::size_t place_of(const SavedWorld::Node& node) const { return &node - nodes.data(); }

    const std::vector<SavedWorld::Node>& nodes;
    PartRows rows;
    std::vector<Likeness> likenesses;

private:
    Likeness likeness_of(const SavedWorld::Node& node) const {
        Likeness likeness{.position = hash_bytes({reinterpret_cast<const char*>(&node.pose.position), sizeof(Vec3)})};
        if (node.parent != 0) {
            likeness.parent = place_of(*rows.node_at(node.parent - 1));
            likeness.depth = likenesses[*likeness.parent].depth + 1;
        }
        Hasher hasher;
        hasher.add(node.visible);
        std::ranges::for_each(node.tags, [&](const std::string& tag) { hasher.add_text(tag); });
        for (const PartRows::Row& row : rows.of(node)) {
            likeness.parts += hash_bytes(row.parts->type);
            likeness.own_parts += row.parts->built_in ? 0 : hash_bytes(row.parts->type);
            Value values = row.values();
            each_value(values, [](Value& value) {
                const auto* text = value.get_if<std::string>();
                if (value.get_if<Entity>() != nullptr || (text != nullptr && is_made_id(*text))) {
                    value = {};
                }
            });
            hash(hasher, values);
        }
        likeness.contents = hasher.finish() + likeness.parts;
        return likeness;
    }
};

/// Pairs each of the shorter list with the nearest of the longer one that keeps both in order.
void pair_in_order(Pairing& level, const std::array<std::vector<std::size_t>, 2>& lists, const auto& position_of) {
    constexpr std::size_t most_skipped = 256;
    const bool longer = lists[1].size() > lists[0].size();
    std::span<const std::size_t> others = lists[longer];
    std::size_t surplus = others.size() - lists[!longer].size();
    for (const std::size_t index : lists[!longer]) {
        const auto distance = [&](std::size_t other) {
            return glm::distance(position_of(!longer, index), position_of(longer, other));
        };
        const std::span<const std::size_t> next = others.first(std::min(surplus, most_skipped) + 1);
        const auto skipped = static_cast<std::size_t>(std::ranges::min_element(next, {}, distance) - next.begin());
        level.pair(longer ? index : next[skipped], longer ? next[skipped] : index);
        others = others.subspan(skipped + 1);
        surplus -= skipped;
    }
}

/// A patch may change most of a set of like entities, and their number too, as when it edits the loop that spawns them.
void pair_changed_sets(Pairing& level, const std::array<std::size_t, 2>& counts, const auto& key,
                       const auto& position_of) {
    struct Set {
        std::array<std::vector<std::size_t>, 2> singles;
        std::size_t old_count = 0;
    };
    std::map<typename decltype(key(false, 0))::value_type, Set> sets;
    for (const bool is_fresh : {false, true}) {
        for (std::size_t index = 0; index < counts[is_fresh]; ++index) {
            if (const auto found = key(is_fresh, index)) {
                Set& set = sets[*found];
                set.old_count += is_fresh ? 0 : 1;
                if (!level.partner(is_fresh, index)) {
                    set.singles[is_fresh].push_back(index);
                }
            }
        }
    }
    for (const auto& [singles, old_count] : std::views::values(sets)) {
        if (std::min(singles[0].size(), singles[1].size()) > 1 && 2 * singles[0].size() > old_count) {
            pair_in_order(level, singles, position_of);
        }
    }
}

/// Pairs the entities at one depth among the children of paired parents, or among all if `any_parent`.
void pair_siblings(Pairing& pairing, const std::array<StartSide, 2>& sides,
                   const std::array<std::vector<std::size_t>, 2>& places, bool any_parent) {
    Pairing level(places[0].size(), places[1].size());
    const auto among_siblings = [&](auto key) {
        return [&, key](bool is_fresh, std::size_t index) {
            const std::size_t place = places[is_fresh][index];
            const Likeness& likeness = sides[is_fresh].likenesses[place];
            std::optional<std::size_t> parent =
                likeness.parent && !is_fresh ? pairing.partner(false, *likeness.parent) : likeness.parent;
            const bool is_out = pairing.partner(is_fresh, place) || (!any_parent && likeness.parent && !parent);
            const std::string_view name = sides[is_fresh].nodes[place].name;
            const auto found = std::optional(key(likeness, name));
            return is_out || !found ? std::nullopt
                                    : std::optional(std::tuple(any_parent ? std::nullopt : parent, *found));
        };
    };
    const auto pair_by = [&](const auto& key, Pairing::Ties ties) { level.pair_by(among_siblings(key), ties); };
    using enum Pairing::Ties;
    pair_by([](const Likeness& like, std::string_view) { return like.whole; }, in_order);
    if (!any_parent) {
        pair_by(
            [](const Likeness& like, std::string_view name) { return std::tuple(name, like.contents, like.position); },
            in_order);
        pair_by([](const Likeness& like, std::string_view name) { return std::tuple(name, like.parts, like.position); },
                in_order_if_as_many);
        pair_by([](const Likeness& like, std::string_view name) { return std::tuple(name, like.contents); },
                in_order_if_as_many);
        pair_by(
            [](const Likeness& like, std::string_view name) { return std::tuple(name, like.own_parts, like.position); },
            leave);
        pair_by([](const Likeness& like, std::string_view name) { return std::tuple(name, like.parts); },
                in_order_if_as_many);
        pair_by(
            [](const Likeness& like, std::string_view name) {
                return name.empty() && like.own_parts == 0
                           ? std::nullopt
                           : std::optional(std::tuple(name, name.empty() ? like.own_parts : 0));
            },
            in_order_if_as_many);
        // Renamed.
        pair_by(
            [](const Likeness& like, std::string_view) {
                return like.parts == 0 ? std::nullopt : std::optional(std::tuple(like.contents, like.position));
            },
            leave);
        pair_changed_sets(
            level, {places[0].size(), places[1].size()},
            among_siblings([](const Likeness& like, std::string_view name) { return std::tuple(name, like.parts); }),
            [&](bool is_fresh, std::size_t index) {
                return sides[is_fresh].nodes[places[is_fresh][index]].pose.position;
            });
    }
    for (const auto& [old, fresh] : level.pairs()) {
        pairing.pair(places[0][old], places[1][fresh]);
    }
}

Pairing match_entities(const std::array<StartSide, 2>& sides, const GraphMatch& variables) {
    Pairing pairing(sides[0].nodes.size(), sides[1].nodes.size());
    pairing.pair_by(
        [&](bool is_fresh, std::size_t place) {
            const std::string_view name = sides[is_fresh].nodes[place].name;
            return name.empty() ? std::nullopt : std::optional(name);
        },
        Pairing::Ties::leave);
    for (const auto& [old_serial, fresh_serial] : variables.entities) {
        const SavedWorld::Node* old = sides[0].rows.node(old_serial);
        const SavedWorld::Node* fresh = sides[1].rows.node(fresh_serial);
        if (old != nullptr && fresh != nullptr) {
            pairing.pair(sides[0].place_of(*old), sides[1].place_of(*fresh));
        }
    }
    std::vector<std::array<std::vector<std::size_t>, 2>> by_depth;
    std::array<std::vector<std::size_t>, 2> all;
    for (const bool is_fresh : {false, true}) {
        for (const auto& [place, likeness] : std::views::enumerate(sides[is_fresh].likenesses)) {
            by_depth.resize(std::max<std::size_t>(by_depth.size(), likeness.depth + 1));
            by_depth[likeness.depth][is_fresh].push_back(place);
            all[is_fresh].push_back(place);
        }
    }
    for (const auto& places : by_depth) {
        pair_siblings(pairing, sides, places, /*any_parent=*/false);
    }
    pair_siblings(pairing, sides, all, /*any_parent=*/true);
    return pairing;
}

/// The made assets that a paired entity's parts use, in order.
std::vector<std::string> assets_used(const PartRows::Row* row) {
    std::vector<std::string> ids;
    Value values = row != nullptr && row->bytes.contains("made:") ? row->values() : List();
    each_value(values, [&](const Value& value) {
        if (const auto* text = value.get_if<std::string>(); text != nullptr && is_made_id(*text)) {
            ids.push_back(*text);
        }
    });
    return ids;
}

std::map<std::string, std::string> match_assets(const std::array<const GameState*, 2>& states,
                                                const std::vector<std::pair<std::string, std::string>>& hints) {
    struct Made {
        std::string section;
        std::string id;
        std::string hash;
    };
    std::array<std::vector<Made>, 2> made;
    std::array<std::map<std::string, std::size_t>, 2> places;
    for (const bool is_fresh : {false, true}) {
        each_made_asset(states[is_fresh]->world,
                        [&](const std::string& section, const std::string& id, const List& entry) {
                            if (is_made_id(id)) {
                                made[is_fresh].push_back({section, id, entry.back().as<std::string>()});
                            }
                        });
        std::ranges::sort(made[is_fresh], {},
                          [](const Made& asset) { return std::pair(asset.id.size(), std::string_view(asset.id)); });
        for (const auto& [place, asset] : std::views::enumerate(made[is_fresh])) {
            places[is_fresh][asset.id] = place;
        }
    }
    Pairing pairing(made[0].size(), made[1].size());
    for (const auto& [old, fresh] : hints) {
        if (places[0].contains(old) && places[1].contains(fresh) &&
            made[0][places[0][old]].section == made[1][places[1][fresh]].section) {
            pairing.pair(places[0][old], places[1][fresh]);
        }
    }
    pairing.pair_by(
        [&](bool is_fresh, std::size_t place) { return made[is_fresh][place].section + made[is_fresh][place].hash; },
        Pairing::Ties::in_order);
    pairing.pair_by([&](bool is_fresh, std::size_t place) { return made[is_fresh][place].section; },
                    Pairing::Ties::in_order_if_as_many);
    std::map<std::string, std::string> matches;
    for (const auto& [old, fresh] : pairing.pairs()) {
        matches[made[0][old].id] = made[1][fresh].id;
    }
    return matches;
}

} // namespace

StartMatch match_starts(const GameState& old, const GameState& fresh) {
    const GraphMatch variables = match_graphs(old.graph, fresh.graph, nullptr);
    const std::array sides{StartSide(old), StartSide(fresh)};
    StartMatch match;
    std::vector<std::pair<std::string, std::string>> hints(variables.assets.begin(), variables.assets.end());
    for (const auto& [first, second] : match_entities(sides, variables).pairs()) {
        const SavedWorld::Node& node = sides[1].nodes[second];
        match.entities[sides[0].nodes[first].serial] = node.serial;
        for (const PartRows::Row& row : sides[0].rows.of(sides[0].nodes[first])) {
            const std::vector<std::string> before = assets_used(&row);
            const std::vector<std::string> after = assets_used(sides[1].rows.find(node, *row.parts));
            for (std::size_t index = 0; before.size() == after.size() && index < before.size(); ++index) {
                hints.emplace_back(before[index], after[index]);
            }
        }
    }
    match.assets = match_assets({&old, &fresh}, hints);
    return match;
}

} // namespace cairn
