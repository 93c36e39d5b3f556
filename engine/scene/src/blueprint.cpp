#include "blueprint.hpp"

#include "prefab.hpp"

namespace cairn {
namespace {

class BlueprintMaker {
public:
    BlueprintMaker(AssetLibrary& assets, const Report& report) : assets_(assets), report_(report) {}

    Status add(Value description, int parent, int scope, int depth) {
        constexpr int deepest = 256;
        if (description.as_table() == nullptr) {
            return at(description, fail("expected a table that describes an entity, got {}", describe(description)));
        }
        if (depth > deepest) {
            return at(description, fail("children are nested more than {} deep", deepest));
        }
        const bool is_prefab = description.find("prefab") != nullptr;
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
        blueprint.nodes.push_back({std::move(description), parent, inner});

        for (Value& child : children.is_nil() ? std::span<Value>() : *children.get_if<List>()) {
            CAIRN_TRY(report_or_return(add(std::move(child), node, inner, depth + 1), report_));
        }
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
            blueprint.scopes[scope].names.emplace(name, node);
        }
    }

    AssetLibrary& assets_;
    const Report& report_;
};

} // namespace

Result<Blueprint> make_blueprint(AssetLibrary& assets, Value description, const Report& report) {
    BlueprintMaker maker(assets, report);
    CAIRN_TRY(maker.add(std::move(description), -1, -1, 0));
    return std::move(maker.blueprint);
}

} // namespace cairn
