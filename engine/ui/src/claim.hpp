#pragma once

#include "interface.hpp"

namespace cairn::ui {

/// What the interface takes of one record, as things stand before it acts on that record.
struct Claim {
    /// All that the record holds, and of those the new ones.
    Switches held;
    Switches pressed;
    /// Its presses in this record, and those from earlier that are still held.
    Switches taken;
    bool wheel = false;
    bool motion = false;
    bool left_stick = false;
    /// What the pointer is on, if a button went down or the wheel turned.
    Hit hit;

    /// Leaves the record with the game's share.
    void remove_from(InputRecord& record) const;
};

Claim claim_input(World& world, const InputRecord& record);

/// What lies under the pointer of a record. Nothing does while the game holds the pointer.
Hit pointer_hit(World& world, const InputRecord& record);

} // namespace cairn::ui
