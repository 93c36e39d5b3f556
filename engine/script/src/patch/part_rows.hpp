#pragma once

#include <cairn/state/saved_world.hpp>

#include <unordered_map>

namespace cairn {

/// A saved world's parts, by entity and not by type. It points into that world.
class PartRows {
public:
    struct Row {
        const SavedWorld::Parts* parts = nullptr;
        std::string_view bytes;

        bool is_of(const SavedWorld::Parts& type) const {
            return parts->type == type.type && parts->built_in == type.built_in;
        }
        /// In the order of the columns.
        List values() const;
    };

    explicit PartRows(const SavedWorld& world);

    /// For one of its entities.
    std::span<const Row> of(const SavedWorld::Node& node) const { return rows_[node.index]; }
    /// Null if it has no such part.
    const Row* find(const SavedWorld::Node& node, const SavedWorld::Parts& type) const;
    /// Null if it has no such entity.
    const SavedWorld::Node* node(std::uint64_t serial) const;
    const SavedWorld::Node* node_at(std::int32_t index) const { return by_index_[index]; }
    /// The serial of an entity's parent, or zero.
    std::uint64_t parent_of(const SavedWorld::Node& node) const {
        return node.parent == 0 ? 0 : by_index_[node.parent - 1]->serial;
    }

private:
    std::vector<std::vector<Row>> rows_;
    std::vector<const SavedWorld::Node*> by_index_;
    std::unordered_map<std::uint64_t, const SavedWorld::Node*> by_serial_;
};

} // namespace cairn
