#include "blueprint.hpp"

#include "prefab.hpp"

#include <cairn/core/hash.hpp>

#include <algorithm>

namespace cairn {
namespace {

class BlueprintMaker {
public:
    BlueprintMaker(AssetLibrary& assets, const Report& report) : assets_(assets), report_(report) {}

    Status add(Value description, int parent, int scope, int depth, std::uint64_t key) {
        constexpr int deepest = 256;
        if (description.as_table() == nullptr) {
            return at(description, fail("expected a table that describes an entity, got {}", describe(description)));
        }
        if (depth > deepest) {
            return at(description, fail("children are nested more than {} deep", deepest));
        }
        const bool is_prefab = description.find("prefab") != nullptr;
        const std::string* id = is_prefab && key == 0 ? description.find("prefab")->get_if<std::string>() : nullptr;
        if (id != nullptr) {
            key = 1;
            blueprint.instances.push_back({*id, static_cast<int>(blueprint.nodes.size())});
        }
        const Result<Expansion> expansion = is_prefab ? expand_prefab(assets_, description) : Expansion();
        CAIRN_TRY(expansion);
        if (!expansion->mentions.empty()) {
            blueprint.preloaded.append_range(assets_.preload(expansion->mentions));
        }
        Value children = take_key(description, "children");
        if (!children.is_nil() && children.get_if<List>() == nullptr) {
            return at(children, fail("children: expected a list, got {}", describe(children)));
        }

        const auto node = static_cast<int>(blueprint.nodes.size());
        int inner = scope;
        if (is_prefab || (scope < 0 && !children.is_nil())) {
            inner = static_cast<int>(blueprint.scopes.size());
            blueprint.scopes.push_back({scope});
        }
        for (const std::string& name : expansion->roots) {
            give_name(inner, name, node);
        }
        give_name(scope >= 0 ? scope : inner, name_in(description), node);
        blueprint.nodes.push_back({std::move(description), parent, inner, key});

        std::map<std::string, std::uint64_t> namesakes;
        for (Value& child : children.is_nil() ? std::span<Value>() : *children.get_if<List>()) {
            const std::string name = key != 0 ? name_in(child) : "";
            const std::uint64_t child_key =
                key != 0 ? ((key * 31 + hash_bytes(name)) * 0x9E3779B97F4A7C15ULL + 2 * namesakes[name]++) | 1U : 0;
            CAIRN_TRY(report_or_return(add(std::move(child), node, inner, depth + 1, child_key), report_));
        }
        blueprint.nodes[node].end = static_cast<int>(blueprint.nodes.size());
        // Else a reference to a child that was left out would find some other instance's.
        for (const std::string& name : expansion->left_out) {
            give_name(inner, name, -1);
        }
        return {};
    }

    Blueprint blueprint;

private:
    void give_name(int scope, const std::string& name, int node) {
        if (scope >= 0 && !name.empty()) {
            blueprint.scopes[scope].names[name].push_back(node);
        }
    }

    AssetLibrary& assets_;
    const Report& report_;
};

} // namespace

std::optional<int> Blueprint::find(const std::string& name, int from) const {
    for (int scope = nodes[from].scope; scope >= 0; scope = scopes[scope].outer) {
        const auto found = scopes[scope].names.find(name);
        if (found == scopes[scope].names.end()) {
            continue;
        }
        const std::vector<int>& namesakes = found->second;
        for (int above = from; above >= 0; above = nodes[above].parent) {
            // As unsigned numbers, none comes last.
            const auto first = std::ranges::lower_bound(namesakes, above, std::less<unsigned>());
            if (first != namesakes.end() && *first >= 0 && *first < nodes[above].end) {
                return *first;
            }
        }
        return namesakes.front();
    }
    return std::nullopt;
}

Result<Blueprint> make_blueprint(AssetLibrary& assets, Value description, const Report& report) {
    BlueprintMaker maker(assets, report);
    CAIRN_TRY(maker.add(std::move(description), -1, -1, 0, 0));
    return std::move(maker.blueprint);
}

} // namespace cairn
