#include "grid/distance_field.hpp"

#include <cairn/schema/archive.hpp>

namespace cairn::nav {

DistanceField::DistanceField(int first_column, int first_row, int last_column, int last_row, std::size_t tile_count)
    : first_column_(first_column), first_row_(first_row), columns_(last_column - first_column + 1),
      rows_(last_row - first_row + 1), index_(columns_ * rows_) {
    tiles_.reserve(tile_count + 1);
    tiles_.emplace_back().fill(unknown);
}

DistanceField::Tile& DistanceField::add_tile(int column, int row) {
    index_[(row - first_row_) * columns_ + column - first_column_] = tiles_.size();
    tiles_.push_back(tiles_.front());
    return tiles_.back();
}

void DistanceField::serialize(Archive& archive) {
    archive(created, revision, is_shared, first_column_, first_row_, columns_, rows_, index_, tiles_);
    archive.expect(std::max<unsigned>(first_column_, first_row_) < Grid::max_side && !tiles_.empty() &&
                   index_.size() == std::size_t{columns_} * rows_ &&
                   std::ranges::all_of(index_, [&](std::uint32_t tile) { return tile < tiles_.size(); }));
}

} // namespace cairn::nav
