#include <cairn/terrain/terrain.hpp>

#include "edits_field.hpp"

#include <cairn/assets/types/image.hpp>
#include <cairn/schema/field.hpp>

namespace cairn {
namespace {

constexpr FieldOptions altitude_options{.unit = "m", .range = Range{-1e9, 1e9}};
constexpr FieldOptions slope_options{.range = Range{0, 90}};
constexpr FieldOptions added{.added_after_release = true};

} // namespace

const Record& TerrainLayer::schema() {
    using Layer = TerrainLayer;
    static const Record record{
        "TerrainLayer",
        "One surface material of a terrain, drawn over earlier layers wherever height, slope and splat map all allow.",
        {
            field<&Layer::color>("color", "Multiplies the texture."),
            field<&Layer::texture>("texture", "Tiled, and projected from the side on cliffs."),
            field<&Layer::normal_map>("normal_map", "Tiled and projected like `texture`. Green is up."),
            field<&Layer::size>("size", "The size of one tile of the texture.",
                                {.unit = "m", .range = Range{0.01, 1e5}}),
            field<&Layer::roughness>("roughness", "As a material's.", zero_to_one),
            field<&Layer::variation>("variation", "How much noise mottles it and frays its edges.", zero_to_one),
            field<&Layer::heights>("heights", "The range of heights that it covers, above the entity. Any if nil.",
                                   altitude_options),
            field<&Layer::height_blend>(
                "height_blend",
                "The width of the blend at each end of `heights`. A twentieth of the height range if nil.",
                {.unit = "m", .range = Range{1e-3, 1e6}}),
            field<&Layer::slopes_degrees>("slopes_degrees", "The gentlest and the steepest slope.", slope_options),
            field<&Layer::slope_blend_degrees>("slope_blend_degrees",
                                               "The width of the blend at each end of `slopes_degrees`.",
                                               {.range = Range{0.1, 90}}),
            field<&Layer::splat>("splat",
                                 "The channel of the terrain's `splat_map` that says how much of it there is."),
            field<&Layer::name>("name", "What `paint` and `add_path` call it.", added),
            field<&Layer::painted_only>("painted_only", "Whether it shows only where it has been painted.", added),
        },
    };
    return record;
}

const Record& ScatterCollider::schema() {
    static const Record record{
        "ScatterCollider",
        "An upright cylinder on each copy of a `scatter`, scaled with it.",
        {
            field<&ScatterCollider::radius>("radius", "A trunk's, or a rock's.",
                                            {.unit = "m", .range = Range{0.02, 100}}),
            field<&ScatterCollider::height>("height", "From the ground.", {.unit = "m", .range = Range{0.02, 1000}}),
        },
    };
    return record;
}

const Record& Scatter::schema() {
    static const Record record{
        "Scatter",
        "Copies of a model scattered over a terrain. They are not entities: `scattered` returns their positions.",
        {
            field<&Scatter::model>("model", "Its origin is put on the ground."),
            field<&Scatter::material>("material", "A table or an ID, in place of all of the model's own."),
            field<&Scatter::spacing>("spacing", "The average distance between copies.",
                                     {.unit = "m", .range = Range{0.05, 1e5}}),
            field<&Scatter::coverage>("coverage", "The approximate fraction of the terrain that they cover, in clumps.",
                                      zero_to_one),
            field<&Scatter::clump_size>("clump_size", "The distance between clumps.",
                                        {.unit = "m", .range = Range{0.1, 1e6}}),
            field<&Scatter::heights>("heights", "The lowest and the highest, above the entity. All dry land if nil.",
                                     altitude_options),
            field<&Scatter::slopes_degrees>("slopes_degrees", "The gentlest and the steepest slope.", slope_options),
            field<&Scatter::scale>("scale", "The smallest and the largest scale.", {.range = Range{1e-3, 1e4}}),
            field<&Scatter::lean>("lean", "0 stands them upright, and 1 square to the ground.", zero_to_one),
            field<&Scatter::distance>("distance", "They shrink away before they are this far from the camera.",
                                      {.unit = "m", .range = Range{0, 1e7}}),
            field<&Scatter::cast_shadows>("cast_shadows", "Whether they block a light that has `shadows`."),
            field<&Scatter::seed>("seed", "A different seed gives different positions."),
            field<&Scatter::mask>("mask", "An image over all of the terrain. None stand where it is black or clear.",
                                  added),
            field<&Scatter::collider>("collider", "Makes them solid to bodies, characters, queries and navigation.",
                                      added),
            field<&Scatter::sway>("sway", "How far the wind bends their tops, as a fraction of their height.",
                                  {.range = Range{0, 1}, .added_after_release = true}),
            field<&Scatter::impostors>("impostors",
                                       "Whether flat pictures of them go on from `distance` to the horizon.", added),
        },
    };
    return record;
}

const Record& TerrainStroke::schema() {
    static const Record record{
        "TerrainStroke",
        "One stroke of a brush on a terrain.",
        {
            field<&TerrainStroke::brush>("brush",
                                         "At each point it calls `raise`, `flatten`, `paint`, `set_hole` or "
                                         "`clear_scatter`. `restore` undoes the last two, and `path` is `add_path`."),
            field<&TerrainStroke::radius>("radius", "For `path`, half its width.",
                                          {.unit = "m", .range = Range{0.01, 1e5}}),
            field<&TerrainStroke::amount>("amount", "The metres of `raise`, or the strength of `paint`.",
                                          {.range = Range{-1e4, 1e4}}),
            field<&TerrainStroke::layer>("layer", "For `paint`: a layer's name or number."),
            field<&TerrainStroke::points>("points", "In the entity's space.", altitude_options),
        },
    };
    return record;
}

const Record& TerrainDebug::schema() {
    static const Record record{
        "TerrainDebug",
        "Ways to see how a terrain is drawn.",
        {
            field<&TerrainDebug::wireframe>("wireframe", "Shows its triangles."),
            field<&TerrainDebug::levels>("levels", "Gives each level of detail a colour."),
            field<&TerrainDebug::freeze>("freeze",
                                         "Keeps the culling and the levels as they are while the camera moves."),
            field<&TerrainDebug::stitch>("stitch", "If false, the cracks that stitching closes are shown."),
        },
    };
    return record;
}

const Record& Terrain::schema() {
    static const Record record{
        "Terrain",
        "A landscape, centred on its entity, which may be moved, scaled and turned about Y.",
        {
            field<&Terrain::heightmap>(
                "heightmap",
                "An elevation file, a PNG or an ID from `cairn.heightmap.new`. Setting it undoes all edits."),
            field<&Terrain::texture>("texture", "One image draped over all of it. It multiplies any layers."),
            field<&Terrain::layers>("layers", "Up to 8. With none and no texture, it gets plants, rock and snow."),
            field<&Terrain::splat_map>("splat_map", "An image over all of it, whose channels place layers."),
            field<&Terrain::sea_level>("sea_level", "Above the entity. The sea is water, out to the horizon.",
                                       altitude_options),
            field<&Terrain::sea_color>("sea_color", "The colour of deep water."),
            field<&Terrain::scatter>("scatter", "Up to 16 kinds of tree, rock or the like."),
            field<&Terrain::pixel_error>("pixel_error", "At most how far the drawn surface is from the true one.",
                                         {.unit = "px", .range = Range{0.5, 100}}),
            field<&Terrain::cast_shadows>("cast_shadows", "Whether it blocks a light that has `shadows`."),
            field<&Terrain::collide>("collide", "Whether bodies and `cairn.physics.raycast` hit it."),
            field<&Terrain::friction>("friction", "As a Body's.", {.range = Range{0, 100}}),
            field<&Terrain::restitution>("restitution", "As a Body's.", zero_to_one),
            field<&Terrain::finest_cell>(
                "finest_cell",
                "The heightmap's cells are halved, at most 7 times, until they are this narrow. Small edits, paint, "
                "holes and `detail` use those. Set it before any of these.",
                {.unit = "m", .range = Range{1e-3, 1e6}, .added_after_release = true}),
            field<&Terrain::detail>("detail",
                                    "The height of bumps that are added between the heightmap's samples. Any above 0 "
                                    "also rounds its creases off.",
                                    {.unit = "m", .range = Range{0, 100}, .added_after_release = true}),
            field<&Terrain::detail_seed>("detail_seed", "A different seed gives different bumps.", added),
            field<&Terrain::sea_waves>("sea_waves", "The waves of its sea.", added),
            field<&Terrain::strokes>("strokes",
                                     "Edits that it starts with, as `cairn edit` writes them. Any change but adding "
                                     "to their end undoes all other edits.",
                                     {.added_after_release = true, .is_patched_after_load = true}),
            edits_field(),
            field<&Terrain::debug>("debug", "Wireframe, levels and frozen culling.", {.role = Role::scratch}),
        },
    };
    return record;
}

} // namespace cairn
