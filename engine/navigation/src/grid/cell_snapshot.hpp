#pragma once

#include <cairn/core/dirty_set.hpp>
#include <cairn/core/paged_array.hpp>
#include <cairn/navigation/grid.hpp>

namespace cairn::nav {

/// A value for each cell at one moment. Copies share the blocks of cells that are the same in both.
template <class T>
struct CellSnapshot {
    static constexpr int block_size = 256;
    using Block = std::array<T, block_size>;

    /// Null for a block of default values.
    PagedArray<std::shared_ptr<const Block>> blocks;

    const Block& block(std::size_t number) const {
        static const Block defaults{};
        return blocks[number] ? *blocks[number] : defaults;
    }

    const T& operator[](Cell cell) const { return block(cell / block_size)[cell % block_size]; }

    /// Takes one block from `read(cell)`.
    void read_block(int number, int cell_count, const auto& read) {
        Block fresh{};
        for (Cell cell = number * block_size; cell < std::min(cell_count, (number + 1) * block_size); ++cell) {
            fresh[cell % block_size] = read(cell);
        }
        if (fresh != block(number)) {
            blocks.edit(number) = std::make_shared<const Block>(fresh);
        }
    }

    void read_all(int cell_count, const auto& read) {
        for (int number = 0; number * block_size < cell_count; ++number) {
            read_block(number, cell_count, read);
        }
    }
};

/// Takes snapshots of a value for each cell, and rewinds to them, at the cost of the cells that were marked.
template <class T>
class CellTracker {
public:
    explicit CellTracker(int cell_count) : cell_count_(cell_count) {}

    void mark(Cell cell) { changes_.mark(cell / CellSnapshot<T>::block_size); }

    const CellSnapshot<T>& snapshot(const auto& read) {
        if (!changes_.is_tracking()) {
            captured_.read_all(cell_count_, read);
        }
        for (const int number : changes_.take()) {
            captured_.read_block(number, cell_count_, read);
        }
        return captured_;
    }

    /// Calls `write(cell, value)` for each cell that differs.
    void rewind(const CellSnapshot<T>& target, const auto& read, const auto& write) {
        snapshot(read).blocks.for_each_difference(target.blocks, [&](std::size_t number) {
            const auto& present = captured_.block(number);
            const auto& wanted = target.block(number);
            for (std::size_t place = 0; place < wanted.size(); ++place) {
                if (present[place] != wanted[place]) {
                    write(static_cast<Cell>(number * wanted.size() + place), wanted[place]);
                }
            }
        });
        captured_ = target;
    }

private:
    int cell_count_;
    DirtySet changes_;
    CellSnapshot<T> captured_;
};

} // namespace cairn::nav
