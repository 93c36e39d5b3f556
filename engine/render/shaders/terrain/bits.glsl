// What a terrain needs of its shaders. This file is C++ too: see src/terrain_uniforms.hpp.

const uint most_layers = 8u;
const uint most_windows = 4u;
const uint window_side = 1024u;
// A window moves by this many texels at a time, and so is sure to hold those this near its centre.
const uint window_step = 32u;
const uint window_reach = window_side / 2u - window_step - 1u;
const uint noise_scales = 3u;

// The lowest bits count its layers.
const uint layer_count_bits = 15u;
const uint with_drape = 1u << 4;
const uint with_splat = 1u << 5;
const uint with_layer_textures = 1u << 6;
const uint with_layer_normals = 1u << 7;
const uint with_noise = 1u << 8;
const uint with_windows = 1u << 9;
const uint with_sea = 1u << 10;
const uint with_wireframe = 1u << 11;
const uint with_level_colors = 1u << 12;
