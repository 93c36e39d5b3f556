// What a draw needs of the mesh shaders. This file is C++ too: see src/look.hpp.

// Bits 0 to 6 say that the material has the map of that number.
const uint base_map = 0u;
// Metallic for pbr, and specular for classic.
const uint shine_map = 1u;
const uint roughness_map = 2u;
const uint emissive_map = 3u;
const uint normal_map = 4u;
const uint occlusion_map = 5u;
const uint height_map = 6u;
const uint map_count = 7u;
const uint with_any_map = (1u << map_count) - 1u;

// Some map has its own transform, the second UVs, or only one channel.
const uint with_map_options = 1u << 7;
const uint with_parallax = 1u << 8;
// Highlights, metal, emission or an ambient colour. Without it a surface is Lambert's.
const uint with_gloss = 1u << 9;
const uint with_classic = 1u << 10;
const uint with_unlit = 1u << 11;
const uint with_mask = 1u << 12;
const uint with_blend = 1u << 13;
const uint with_two_sides = 1u << 14;

// From the mesh.
const uint with_vertex_colors = 1u << 15;
const uint with_tangents = 1u << 16;
const uint with_lines = 1u << 17;
const uint with_points = 1u << 18;
// It has weights or morphs.
const uint with_deform = 1u << 19;

// From the scene.
const uint with_sun_shadows = 1u << 20;
const uint with_lamps = 1u << 21;
// Some lamp is more than a bulb of one colour that fades by the square.
const uint with_lamp_options = 1u << 22;
const uint with_lamp_shadows = 1u << 23;
const uint with_decals = 1u << 24;
const uint with_sky = 1u << 25;
const uint with_fog = 1u << 26;
const uint with_screen_occlusion = 1u << 27;
// Shadows are filtered over 6 x 6 texels, and not 4 x 4.
const uint with_wide_filter = 1u << 28;

// From the pass.
// It draws straight into the picture, so it must map tones itself.
const uint with_finish = 1u << 29;
// It draws no colour.
const uint with_depth_only = 1u << 30;
// The pipeline can do all of its other bits, and each draw says which it wants.
const uint with_choice = 1u << 31;

// Those for which a pixel must know where it is.
const uint placed_features = (1u << normal_map) | (1u << height_map) | with_gloss | with_sun_shadows | with_lamps |
                             with_decals | with_fog | with_screen_occlusion;
