#pragma once

namespace cairn::epsg {

// The size of a unit in metres, or of an angle's in degrees, by a code of the EPSG dataset. It is 1 for a code that is
// not known.

double size_of_unit(int code);
/// Of a projected, geographic or compound reference system.
double horizontal_unit_of(int system);
/// Of a vertical or compound one. Negative if it measures depth.
double vertical_unit_of(int system);

} // namespace cairn::epsg
