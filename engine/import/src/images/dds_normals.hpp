#pragma once

#include <cairn/assets/types/image.hpp>

namespace cairn {

// Each moves a normal map's X and Y into red and green, and leaves any other image as it is.

/// Converts a BC3 normal map to BC5. `is_marked` is whether the file's header says that it holds such normals.
void unpack_dxt5nm(Image& image, bool is_marked);

/// For A8L8, the name under which Microsoft's tools write R8G8 into a Direct3D 9 header.
void unpack_grey_and_alpha_normals(Image& image);

} // namespace cairn
