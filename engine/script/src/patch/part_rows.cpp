#include "part_rows.hpp"

#include <cairn/schema/binary.hpp>

#include <algorithm>

namespace cairn {

List PartRows::Row::values() const {
    List read;
    for (ByteReader in(bytes); read.size() < parts->columns.size();) {
        read.push_back(get_value(in));
    }
    return read;
}

PartRows::PartRows(const SavedWorld& world) : rows_(world.generations.size()), by_index_(world.generations.size()) {
    for (const SavedWorld::Node& node : world.nodes) {
        by_serial_[node.serial] = by_index_[node.index] = &node;
    }
    for (const SavedWorld::Parts& parts : world.parts) {
        ByteReader in(parts.values);
        for (const std::int32_t owner : parts.owners) {
            const std::string_view rest = std::string_view(parts.values).substr(parts.values.size() - in.left());
            for (std::size_t column = 0; column < parts.columns.size() && in.ok(); ++column) {
                get_value(in);
            }
            rows_[owner].push_back({&parts, rest.substr(0, rest.size() - in.left())});
        }
    }
}

const PartRows::Row* PartRows::find(const SavedWorld::Node& node, const SavedWorld::Parts& type) const {
    const std::vector<Row>& rows = rows_[node.index];
    const auto found = std::ranges::find_if(rows, [&](const Row& row) { return row.is_of(type); });
    return found != rows.end() ? &*found : nullptr;
}

const SavedWorld::Node* PartRows::node(std::uint64_t serial) const {
    const auto found = by_serial_.find(serial);
    return found != by_serial_.end() ? found->second : nullptr;
}

} // namespace cairn
