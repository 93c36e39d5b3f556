// What the ground and the sea both read.

#define VARYING_COUNT 0
#include "../material.glsl"

#include "../lighting.glsl"

#define PLACEMENT_BINDING 2
#include "placement.glsl"

// Slope along X and Z, height, and how sunken the place is. src/terrain_maps.hpp explains the two.
layout(set = 2, binding = 7) uniform sampler2D overview;
layout(set = 2, binding = 8) uniform sampler2DArray windows;
// A slope, and two values. src/terrain_look.cpp makes it.
#define noise_image occlusion_image

struct Layer {
    vec4 color_and_roughness;
    // The lowest and highest height, and the least and greatest angle in radians.
    vec4 limits;
    // One over the widths of those two kinds of edge, the variation, and one over the size of a repeat.
    vec4 edges;
    // Its share is this times the splat map, or 1 if it is zero.
    vec4 splat;
    // The camera's place in its repeats, and its layer of the arrays.
    vec4 offset;
};

// `SurfaceUniforms` in src/terrain_uniforms.hpp has the same layout.
layout(set = 3, binding = 3) uniform Cover {
    Layer layers[most_layers];
    // For each scale of the noise, the camera's place in its repeats, one over their size, and its weight.
    vec4 noises[noise_scales];
    vec3 sea_color;
    float window_count;
    // From grid space to the overview's UVs.
    vec2 overview_scale;
    // In grid space.
    vec2 window_centre;
    // What is added to the maps' heights.
    float datum;
}
cover;

// Where a pixel is on the terrain.
struct Spot {
    vec3 own;
    vec2 grid;
    // About its width on the ground, in metres.
    float footprint;
};

Spot spot_at(vec3 position) {
    vec3 own = to_own(position);
    // Between the long and the short side of the pixel's outline: the first blurs, and the second shimmers.
    float across = length(dFdx(position));
    float down = length(dFdy(position));
    float footprint = max(sqrt(across * down), max(across, down) / 3);
    return Spot(own, own.xz / placement.step.xz + placement.eye_rest + placement.eye_sample, footprint);
}

vec4 read_window(float window, vec2 grid) {
    return textureLod(windows, vec3((grid * exp2(-window) + 0.5) / window_side, window), 0);
}

vec4 read_maps(Spot spot) {
    float samples = spot.footprint / min(placement.step.x, placement.step.z);
    if (terrain_has(with_windows)) {
        // Each window has given way to the next before its edge.
        vec2 away = abs(spot.grid - cover.window_centre);
        samples = max(samples, min(max(away.x, away.y) * (2.0 / window_reach), exp2(cover.window_count)));
    }
    float level = log2(max(samples, 1));
    // Most pixels then read one level and not two.
    level = floor(level) + clamp(3 * fract(level) - 1, 0, 1);
    if (!terrain_has(with_windows)) {
        return textureLod(overview, (spot.grid + 0.5) * cover.overview_scale, level);
    }
    float coarser = min(level - min(floor(level), cover.window_count - 1), 1);
    vec4 texel = vec4(0);
    if (level < cover.window_count) {
        texel = read_window(floor(level), spot.grid) * (1 - coarser);
    }
    if (level > cover.window_count - 1) {
        vec2 uv = (spot.grid + 0.5 * exp2(cover.window_count)) * cover.overview_scale;
        texel += textureLod(overview, uv, max(level - cover.window_count, 0)) * coarser;
    } else if (coarser > 0) {
        texel += read_window(floor(level) + 1, spot.grid) * coarser;
    }
    return texel;
}

// From -1 to 1. `place` is in repeats, and `footprint` is a pixel's width in them.
vec4 read_noise(vec2 place, float footprint) {
    float level = log2(max(footprint * textureSize(noise_image, 0).x, 1e-6)) + 0.5;
    return textureLod(noise_image, place, floor(level) + clamp(3 * fract(level) - 1, 0, 1)) * (255.0 / 127) -
           128.0 / 127;
}

// The share of the light from the bed that water of this depth takes.
float murk(float depth) {
    return 1 - exp2(-0.22 * depth);
}

Surface plain_surface(vec3 position, vec3 normal) {
    this_pixel = Fragment(position, normal, vec4(0), vec3(1));
    vec3 to_eye = frame.orthographic ? -frame.camera_forward : -unit_or_zero(position);
    return Surface(vec3(1), 1, normal, 0, 1, vec3(0), 32, vec3(0), 1, vec3(0), to_eye, vec2(0), vec4(0));
}
