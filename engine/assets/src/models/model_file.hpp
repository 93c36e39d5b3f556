#pragma once

#include "library/import_jobs.hpp"

#include <cairn/assets/models/posing.hpp>

#include <ranges>

namespace cairn {

/// An imported model file, which all that is made of it shares. It never changes: a reload makes a new one.
struct ModelFile {
    ModelFile(AssetFile from, ModelData imported);

    AssetFile file;
    ModelSettings settings;
    ModelData data;
    /// For each group's name: its index, and the node that gives it a skin, or -1.
    std::unordered_map<std::string, std::pair<int, int>> groups;

    std::string id_of(std::string_view piece) const { return fmt("{}#{}", file.id, piece); }

    /// The index of the piece in a list of `data`, or an error that calls it a `what` and suggests the nearest.
    template <class Named>
    Result<std::size_t> find(const std::vector<Named>& list, const std::string& piece, std::string_view what) const {
        if (const auto found = std::ranges::find(list, piece, &Named::name); found != list.end()) {
            return found - list.begin();
        }
        const auto names = std::views::transform(list, &Named::name) | std::ranges::to<std::vector>();
        return fail("{} has no {} '{}'{}", file.label(), what, piece, suggest(piece, names));
    }
};

/// What a piece draws. With no name, that is the whole model. A group is in its own space, and a node stands at the
/// origin with all that is under it.
Result<std::vector<PosedPrimitive>> select_piece(const ModelFile& model, const std::string& piece);

/// The nodes as a description of entities, each with the Model, Camera or Light that it holds.
Value describe_nodes(const ModelFile& model);

} // namespace cairn
