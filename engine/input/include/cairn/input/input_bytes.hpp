#pragma once

#include <cairn/core/bytes.hpp>
#include <cairn/input/controls.hpp>

namespace cairn {

/// A record as what differs from the one before: a single byte if nothing does. Later versions must read it.
void put_input(ByteWriter& out, const InputRecord& before, const InputRecord& now);
InputRecord get_input(ByteReader& in, const InputRecord& before);

} // namespace cairn
