#include "heap/bytecode.hpp"
#include "looks.hpp"

#include <cmath>
#include <ranges>

namespace cairn {
namespace {

/// Walks two graphs side by side from their roots. Objects that look the same are paired before any that do not, so a
/// variable that a patch points at another table does not pair the two tables.
class GraphMatcher {
public:
    using Item = Graph::Item;
    using Kind = Graph::Kind;
    using Ref = Graph::Ref;

    GraphMatcher(const Graph& old, const Graph& fresh, const SerialMap* entities)
        : graphs_{&old, &fresh}, entities_(entities), match_{Pairing(old.objects.size(), fresh.objects.size())},
          looks_{Looks(old, std::bind_front(&GraphMatcher::counterpart, this, false)),
                 Looks(fresh, std::bind_front(&GraphMatcher::counterpart, this, true))} {}

    GraphMatch run(std::span<const std::pair<Item, Item>> seeds) {
        seed_variables();
        if (entities_ != nullptr) {
            seed_columns();
        }
        for (const auto& [old, fresh] : seeds) {
            propose(old, fresh, Evidence::certain);
        }
        while (!alike_.empty() || !unlike_.empty()) {
            std::deque<Candidate>& queue = alike_.empty() ? unlike_ : alike_;
            const Candidate next = queue.front();
            queue.pop_front();
            accept(next);
        }
        return std::move(match_);
    }

private:
    enum class Evidence { certain, name, order };

    struct Candidate {
        Ref old;
        Ref fresh;
        Evidence evidence;
    };

    void seed_variables() {
        const std::map<std::string_view, Item> roots(graphs_[1]->roots.begin(), graphs_[1]->roots.end());
        for (const auto& [name, item] : graphs_[0]->roots) {
            if (const auto found = roots.find(name); found != roots.end()) {
                propose(item, found->second, Evidence::certain);
            }
        }
        std::map<std::string_view, Ref> variables;
        for (const bool is_fresh : {true, false}) {
            for (const auto& [index, object] : std::views::enumerate(graphs_[is_fresh]->objects)) {
                if (object.kind != Kind::cell || object.name.empty()) {
                    continue;
                }
                if (is_fresh) {
                    variables.emplace(object.name, static_cast<Ref>(index));
                } else if (const auto found = variables.find(object.name); found != variables.end()) {
                    propose(static_cast<Ref>(index), found->second, Evidence::certain);
                }
            }
        }
    }

    void seed_columns() {
        for (const Graph::Column& old : graphs_[0]->columns) {
            for (const Graph::Column& fresh : graphs_[1]->columns) {
                if (old.type != fresh.type || old.built_in != fresh.built_in || old.field != fresh.field) {
                    continue;
                }
                const std::unordered_map<std::uint64_t, Item> values(fresh.values.begin(), fresh.values.end());
                for (const auto& [serial, item] : old.values) {
                    if (const auto found = values.find(counterpart(false, serial)); found != values.end()) {
                        propose(item, found->second, Evidence::name);
                    }
                }
            }
        }
    }

    /// An entity's serial in the new start. Zero if that is unknown.
    std::uint64_t counterpart(bool is_fresh, std::uint64_t serial) const {
        if (entities_ == nullptr || is_fresh) {
            return entities_ == nullptr ? 0 : serial;
        }
        const auto found = entities_->find(serial);
        return found != entities_->end() ? found->second : 0;
    }

    void propose(const Item& old, const Item& fresh, Evidence evidence) {
        const auto* old_text = std::get_if<std::string_view>(&old);
        const auto* fresh_text = std::get_if<std::string_view>(&fresh);
        const auto old_serial = serial_in(*graphs_[0], old);
        const auto fresh_serial = serial_in(*graphs_[1], fresh);
        if (evidence != Evidence::order && old_text != nullptr && fresh_text != nullptr && is_made_id(*old_text) &&
            is_made_id(*fresh_text)) {
            match_.assets.emplace_back(*old_text, *fresh_text);
        } else if (evidence != Evidence::order && old_serial && fresh_serial) {
            match_.entities.emplace_back(*old_serial, *fresh_serial);
        } else if (std::holds_alternative<Ref>(old) && std::holds_alternative<Ref>(fresh)) {
            const Candidate candidate{std::get<Ref>(old), std::get<Ref>(fresh), evidence};
            const bool is_alike = evidence == Evidence::certain || looks_[0].look(old) == looks_[1].look(fresh);
            (is_alike ? alike_ : unlike_).push_back(candidate);
        }
    }

    void accept(const Candidate& candidate) {
        const Graph::Object& old = (*graphs_[0])[candidate.old];
        const Graph::Object& fresh = (*graphs_[1])[candidate.fresh];
        Pairing& pairing = match_.objects;
        if (old.kind != fresh.kind || pairing.partner(false, std::to_underlying(candidate.old)) ||
            pairing.partner(true, std::to_underlying(candidate.fresh)) ||
            (old.kind == Kind::made && old.name != fresh.name)) {
            return;
        }
        pairing.pair(std::to_underlying(candidate.old), std::to_underlying(candidate.fresh));
        const Evidence evidence = std::max(candidate.evidence, Evidence::name);
        propose(old.link, fresh.link, evidence);
        if (old.kind == Kind::table) {
            enter_tables(old, fresh, evidence);
        } else if (old.kind == Kind::closure) {
            enter_closures(old, fresh, evidence);
        } else if (old.kind == Kind::made) {
            for (const auto& [first, second] : std::views::zip(old.items, fresh.items)) {
                propose(first, second, evidence);
            }
        }
    }

    void enter_closures(const Graph::Object& old, const Graph::Object& fresh, Evidence evidence) {
        const Graph::Function& before = graphs_[0]->function_of(old);
        const Graph::Function& after = graphs_[1]->function_of(fresh);
        const bool is_same_but_for_names = (before.code_hash ^ lj::hash_of_names(before.upvalue_names)) ==
                                           (after.code_hash ^ lj::hash_of_names(after.upvalue_names));
        for (const auto& [index, name] : std::views::enumerate(before.upvalue_names)) {
            if (const auto found = std::ranges::find(after.upvalue_names, name); found != after.upvalue_names.end()) {
                propose(old.items[index], fresh.items[found - after.upvalue_names.begin()], evidence);
            } else if (is_same_but_for_names && old.items.size() == fresh.items.size()) {
                // The same code with another name for the variable. One that still has its old name is paired already.
                propose(old.items[index], fresh.items[index], evidence);
            }
        }
    }

    void enter_tables(const Graph::Object& old, const Graph::Object& fresh, Evidence evidence) {
        bool leads_on = false;
        old.each_entry([&](const Item& /*key*/, const Item& value) {
            const auto* text = std::get_if<std::string_view>(&value);
            leads_on = leads_on || std::holds_alternative<Ref>(value) || (text != nullptr && is_made_id(*text));
        });
        // A map of a million numbers has nothing to pair.
        if (!leads_on) {
            return;
        }
        const std::array lists{sequence_in(old), sequence_in(fresh)};
        const bool are_lists = lists[0] && lists[1];
        const auto key_of = [&](bool is_fresh, const Item& key) {
            return std::pair(key.index(), looks_[is_fresh].glance(key));
        };
        std::map<std::pair<std::size_t, std::uint64_t>, Item> values;
        fresh.each_entry([&](const Item& key, const Item& value) { values.emplace(key_of(true, key), value); });
        old.each_entry([&](const Item& key, const Item& value) {
            const auto found = values.find(key_of(false, key));
            const bool is_known =
                !std::holds_alternative<Ref>(key) || (serial_in(*graphs_[0], key) && looks_[0].glance(key) != 0);
            if (found != values.end() && is_known && !(are_lists && std::holds_alternative<double>(key))) {
                propose(value, found->second, evidence);
            }
        });
        if (are_lists) {
            enter_lists({*lists[0], *lists[1]});
        }
    }

    void enter_lists(const std::array<std::span<const Item>, 2>& lists) {
        Pairing pairing(lists[0].size(), lists[1].size());
        pairing.pair_by([&](bool is_fresh, std::size_t index) { return looks_[is_fresh].look(lists[is_fresh][index]); },
                        Pairing::Ties::in_order);
        pairing.pair_by(
            [&](bool is_fresh, std::size_t index) {
                const Item& item = lists[is_fresh][index];
                return graphs_[is_fresh]->find(item, Kind::closure) != nullptr
                           ? std::optional(std::pair(looks_[is_fresh].glance(item), looks_[is_fresh].captures(item)))
                           : std::nullopt;
            },
            Pairing::Ties::in_order_if_as_many);
        const auto member_of = [&](bool is_fresh, std::size_t index, std::string_view field) {
            const Graph::Object* table = graphs_[is_fresh]->find(lists[is_fresh][index], Kind::table);
            return table != nullptr ? table->find(field) : nullptr;
        };
        for (const std::string_view field : {"id", "name"}) {
            pairing.pair_by(
                [&](bool is_fresh, std::size_t index) {
                    const Item* value = member_of(is_fresh, index, field);
                    return value != nullptr ? std::optional(looks_[is_fresh].glance(*value)) : std::nullopt;
                },
                Pairing::Ties::leave);
        }
        pairing.pair_by([](bool, std::size_t) { return 0; }, Pairing::Ties::in_order_if_as_many);
        // The slots of a bag and the rows of a map are known only by their places.
        pairing.pair_by(
            [&](bool is_fresh, std::size_t index) {
                const bool is_nameless = graphs_[is_fresh]->find(lists[is_fresh][index], Kind::table) != nullptr &&
                                         member_of(is_fresh, index, "id") == nullptr &&
                                         member_of(is_fresh, index, "name") == nullptr;
                return is_nameless ? std::optional(index) : std::nullopt;
            },
            Pairing::Ties::leave);
        for (const auto& [old, fresh] : pairing.pairs()) {
            propose(lists[0][old], lists[1][fresh], Evidence::order);
        }
    }

    std::array<const Graph*, 2> graphs_;
    const SerialMap* entities_;
    GraphMatch match_;
    std::deque<Candidate> alike_;
    std::deque<Candidate> unlike_;
    std::array<Looks, 2> looks_;
};

} // namespace

std::optional<std::uint64_t> serial_in(const Graph& graph, const Graph::Item& item) {
    const Graph::Object* entity = graph.find_made(item, "entity");
    const double* serial =
        entity != nullptr && entity->items.size() == 3 ? std::get_if<double>(&entity->items[2]) : nullptr;
    return serial != nullptr && *serial >= 1 && *serial < 0x1p53 ? std::optional(static_cast<std::uint64_t>(*serial))
                                                                 : std::nullopt;
}

std::optional<std::vector<Graph::Item>> sequence_in(const Graph::Object& table) {
    std::vector<std::pair<double, Graph::Item>> numbered;
    table.each_entry([&](const Graph::Item& key, const Graph::Item& value) {
        if (const auto* number = std::get_if<double>(&key); number != nullptr && !std::isnan(*number)) {
            numbered.emplace_back(*number, value);
        }
    });
    std::ranges::sort(numbered, {}, [](const auto& entry) { return entry.first; });
    std::vector<Graph::Item> sequence;
    for (const auto& [key, value] : numbered) {
        if (key != static_cast<double>(sequence.size() + 1)) {
            return std::nullopt;
        }
        sequence.push_back(value);
    }
    return sequence;
}

GraphMatch match_graphs(const Graph& old, const Graph& fresh, const SerialMap* entities,
                        std::span<const std::pair<Graph::Item, Graph::Item>> seeds) {
    return GraphMatcher(old, fresh, entities).run(seeds);
}

} // namespace cairn
