#include "georeference.hpp"

#include "epsg.hpp"
#include "heightmap_readers.hpp"

#include <algorithm>
#include <charconv>

namespace cairn {
namespace {

namespace key {
constexpr int model_type = 1024;
constexpr int geographic_system = 2048;
constexpr int angular_units = 2054;
constexpr int projected_system = 3072;
constexpr int linear_units = 3076;
constexpr int linear_unit_size = 3077;
constexpr int vertical_system = 4096;
constexpr int vertical_units = 4099;
} // namespace key

constexpr int user_defined = 32767;

/// A key's value, or its index in the tag `location`.
std::optional<int> find_key(const Georeference& reference, int which, int location = 0) {
    for (std::size_t at = 4; at + 4 <= reference.keys.size(); at += 4) {
        if (reference.keys[at] == which && reference.keys[at + 1] == location) {
            return reference.keys[at + 3];
        }
    }
    return std::nullopt;
}

/// An EPSG code, or zero.
int code_of(const Georeference& reference, int which) {
    const int code = find_key(reference, which).value_or(0);
    return code == user_defined ? 0 : code;
}

/// A key that names the unit overrides the system's own.
double horizontal_unit(const Georeference& reference, int unit_key, int system_key) {
    const int unit = code_of(reference, unit_key);
    return unit != 0 ? epsg::size_of_unit(unit) : epsg::horizontal_unit_of(code_of(reference, system_key));
}

double horizontal_metres(const Georeference& reference) {
    constexpr int doubles_tag = 34736;
    const std::optional<int> size = find_key(reference, key::linear_unit_size, doubles_tag);
    if (code_of(reference, key::linear_units) == 0 && size && std::cmp_less(*size, reference.key_doubles.size())) {
        return reference.key_doubles[*size];
    }
    return horizontal_unit(reference, key::linear_units, key::projected_system);
}

/// The text of the first band's `<Item sample="0" role="...">`. GDAL escapes each `<` and `"` that is not markup.
std::string_view gdal_item(std::string_view metadata, std::string_view role) {
    const std::string attribute = fmt("role=\"{}\"", role);
    for (std::size_t at = metadata.find("<Item"); at != std::string_view::npos; at = metadata.find("<Item", at + 1)) {
        const std::string_view item = metadata.substr(at, metadata.find('<', at + 1) - at);
        const std::string_view tag = item.substr(0, item.find('>'));
        if (tag.size() < item.size() && tag.contains(attribute) &&
            (tag.contains("sample=\"0\"") || !tag.contains("sample="))) {
            return item.substr(tag.size() + 1);
        }
    }
    return {};
}

/// GDAL leaves a band's unit as free text.
std::optional<double> metres_in(std::string_view unit) {
    constexpr double foot = 0.3048;
    constexpr double survey_foot = 1200.0 / 3937;
    static const std::map<std::string, double> sizes{
        {"m", 1},
        {"meter", 1},
        {"metre", 1},
        {"dm", 0.1},
        {"decimeter", 0.1},
        {"decimetre", 0.1},
        {"cm", 0.01},
        {"centimeter", 0.01},
        {"centimetre", 0.01},
        {"mm", 0.001},
        {"millimeter", 0.001},
        {"millimetre", 0.001},
        {"km", 1000},
        {"kilometer", 1000},
        {"kilometre", 1000},
        {"ft", foot},
        {"foot", foot},
        {"feet", foot},
        {"ftus", survey_foot},
        {"us-ft", survey_foot},
        {"foot_us", survey_foot},
        {"us survey foot", survey_foot},
        {"us survey feet", survey_foot},
    };
    const std::string name = lower_case(unit);
    const auto found =
        sizes.find(sizes.contains(name) || !name.ends_with('s') ? name : name.substr(0, name.size() - 1));
    return found == sizes.end() ? std::nullopt : std::optional(found->second);
}

double vertical_metres(const Georeference& reference) {
    // A compound system has no key of its own, and is found under any of these.
    double of_system = 1;
    for (const int which : {key::geographic_system, key::projected_system, key::vertical_system}) {
        const double unit = epsg::vertical_unit_of(code_of(reference, which));
        of_system = unit != 1 ? unit : of_system;
    }
    const int unit = code_of(reference, key::vertical_units);
    const double size = metres_in(gdal_item(reference.gdal_metadata, "unittype"))
                            .value_or(unit != 0 ? epsg::size_of_unit(unit) : of_system);
    return std::copysign(size, of_system);
}

/// The scale and offset of the heights, in the file's own unit.
Georeference::Heights stored_heights(const Georeference& reference) {
    const std::optional<double> scale = parse_leading_number(gdal_item(reference.gdal_metadata, "scale"));
    const std::optional<double> offset = parse_leading_number(gdal_item(reference.gdal_metadata, "offset"));
    if (scale.value_or(1) != 1 || offset.value_or(0) != 0) {
        return {scale.value_or(1), offset.value_or(0)};
    }
    // A Z scale of zero means none. Some writers repeat the cell size there, in a file that says nothing of heights.
    const std::span steps = reference.pixel_scale;
    const bool has_vertical = find_key(reference, key::vertical_system) || find_key(reference, key::vertical_units);
    if (steps.size() >= 3 && steps[2] != 0 && (has_vertical || steps[2] != steps[0] || steps[2] == 1)) {
        const std::span tie = reference.tie_points;
        return {steps[2], tie.size() >= 6 ? tie[5] - tie[2] * steps[2] : 0};
    }
    if (steps.empty() && reference.transformation.size() >= 16 && reference.transformation[10] != 0) {
        return {reference.transformation[10], reference.transformation[11]};
    }
    return {};
}

} // namespace

std::optional<double> parse_leading_number(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
    double value = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), value);
    return parsed.ec == std::errc() ? std::optional(value) : std::nullopt;
}

std::optional<Vec2> Georeference::cell_size(glm::ivec2 size) const {
    const std::span matrix = transformation;
    Vec2 cell;
    // The latitude or northing of the centre, in the file's own units.
    std::optional<double> north;
    if (pixel_scale.size() >= 2) {
        cell = {pixel_scale[0], pixel_scale[1]};
        north = tie_points.size() >= 6 ? std::optional(tie_points[4] + (tie_points[1] - size.y / 2.0) * cell.y)
                                       : std::nullopt;
    } else if (matrix.size() >= 16) {
        const bool mirrored = matrix[0] * matrix[5] - matrix[1] * matrix[4] > 0;
        cell = {std::hypot(matrix[0], matrix[4]), std::hypot(matrix[1], matrix[5]) * (mirrored ? -1 : 1)};
        north = matrix[7] + (matrix[4] * size.x + matrix[5] * size.y) / 2;
    } else {
        return std::nullopt;
    }
    constexpr int geographic = 2;
    const int model = code_of(*this, key::model_type);
    if (model == geographic || (model == 0 && code_of(*this, key::geographic_system) != 0 &&
                                !find_key(*this, key::projected_system) && !find_key(*this, key::linear_units))) {
        const double degrees = horizontal_unit(*this, key::angular_units, key::geographic_system);
        return north.transform([&](double latitude) { return cell_in_metres(cell * degrees, latitude * degrees); });
    }
    // Web Mercator's metres are true only on the equator.
    constexpr std::array web_mercator{3857, 3785};
    const bool is_stretched = std::ranges::contains(web_mercator, code_of(*this, key::projected_system));
    return cell * horizontal_metres(*this) / (is_stretched ? std::cosh(north.value_or(0) / 6378137) : 1);
}

Georeference::Heights Georeference::heights() const {
    const Heights stored = stored_heights(*this);
    const double metres = vertical_metres(*this);
    return {stored.scale * metres, stored.offset * metres, stored.scale != 1 || stored.offset != 0};
}

} // namespace cairn
