#pragma once

namespace cairn::epsg {

// Each returns a unit's size in metres (an angle's in degrees) for a code of the EPSG dataset, or 1 for an unknown
// code.

double size_of_unit(int code);
/// The unit of a projected, geographic or compound reference system.
double horizontal_unit_of(int system);
/// The unit of a vertical or compound reference system. Negative if it measures depth.
double vertical_unit_of(int system);

} // namespace cairn::epsg
