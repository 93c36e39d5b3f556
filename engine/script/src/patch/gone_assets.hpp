// A patch may delete or rename an asset that the entities in a save still name. They could not be loaded so.
#pragma once

#include "part_rows.hpp"

#include <cairn/assets/asset.hpp>

namespace cairn {

/// For each column, its field. Null for a Lua part's, and for one that the engine no longer has.
std::vector<const Field*> built_in_fields(const World& world, const SavedWorld::Parts& parts);

/// Gives its default to each field that a changed one `resets`.
void reset_dependents(std::span<const Field* const> fields, const List& saved, List& patched);

class GoneAssets {
public:
    explicit GoneAssets(World& world) : world_(world) {}

    /// The ID of one that the value names, or that one of the parts does.
    std::optional<std::string> find(const Type& type, const Value& value);
    std::optional<std::string> find(std::span<const PartRows::Row> rows);

    /// Whether the game has dropped it on purpose. One that `assets.json` still lists, or a mod's, may come back.
    bool is_deleted(const std::string& id) const;

    /// Gives its default to each innermost field that names one.
    void clear(const Field& field, Value& value);

private:
    bool is_gone(const std::string& id);

    World& world_;
    std::map<std::string, bool> known_;
    /// So that no model file is read again for each of its pieces.
    std::vector<Asset<void>> held_;
};

void warn_of_gone_entity(World& world, const SavedWorld::Node& node, const std::string& asset);

} // namespace cairn
