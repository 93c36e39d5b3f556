// The features that a draw can request from the mesh shaders. scene/draw_material.hpp includes this file as C++.

// Map indices. Bits 0 to 6 say that the material has the map of that index.
const uint base_map = 0u;
// Metallic for pbr, and specular for classic.
const uint specular_metallic_map = 1u;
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
// Highlights, metal, emission or an ambient colour. Without it a surface is Lambertian.
const uint with_gloss = 1u << 9;
const uint with_classic = 1u << 10;
const uint with_unlit = 1u << 11;
const uint with_mask = 1u << 12;
const uint with_blend = 1u << 13;
const uint with_double_sided = 1u << 14;

// From the mesh.
const uint with_vertex_colors = 1u << 15;
const uint with_tangents = 1u << 16;
const uint with_lines = 1u << 17;
const uint with_points = 1u << 18;
// The mesh has skin weights or morph targets.
const uint with_deform = 1u << 19;

// From the scene.
const uint with_sun_shadows = 1u << 20;
const uint with_extra_lights = 1u << 21;
// Some light is a spot light, or has its own attenuation, specular colour or ambient colour.
const uint with_light_options = 1u << 22;
const uint with_local_shadows = 1u << 23;
const uint with_decals = 1u << 24;
const uint with_sky = 1u << 25;
const uint with_fog = 1u << 26;
const uint with_ssao = 1u << 27;
// Shadows are filtered over 6 x 6 texels instead of 4 x 4.
const uint with_wide_shadow_filter = 1u << 28;

// From the pass.
//
// The pass draws straight into the picture, so the shader must do the tone mapping.
const uint with_inline_tonemap = 1u << 29;
// The pass has no colour target.
const uint with_depth_only = 1u << 30;
// A generic pipeline: the code for all of its other bits is compiled in, and each draw's uniforms select from them.
const uint with_runtime_features = 1u << 31;

// The features for which the fragment stage needs its position.
const uint features_needing_position = (1u << normal_map) | (1u << height_map) | with_gloss | with_sun_shadows |
                                       with_extra_lights | with_decals | with_fog | with_ssao;
