#pragma once

namespace cairn {

/// How stored rows and columns lie in the upright image, as TIFF and EXIF number it from 1 to 8. Any other number is
/// upright, as 1 is.
struct Orientation {
    int code = 1;

    struct Place {
        int x;
        int y;
    };

    bool is_upright() const { return code < 2 || code > 8; }
    bool swaps_sides() const { return code >= 5 && code <= 8; }

    /// Where a pixel of the upright image is stored. `width` and `height` are the stored ones.
    Place stored_at(Place upright, int width, int height) const {
        const Place place = swaps_sides() ? Place{upright.y, upright.x} : upright;
        const bool mirrors_x = code == 2 || code == 3 || code == 7 || code == 8;
        const bool mirrors_y = code == 3 || code == 4 || code == 6 || code == 7;
        return {mirrors_x ? width - 1 - place.x : place.x, mirrors_y ? height - 1 - place.y : place.y};
    }
};

} // namespace cairn
