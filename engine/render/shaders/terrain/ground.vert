#version 450

// Places a vertex of a patch, between its own place and one on its parent's surface. Two patches that share a vertex
// work it out from the same numbers in the same way, so that not one pixel falls between them.

#define UNIFORM_SET 1
#define PLACEMENT_BINDING 0
#include "placement.glsl"

// `PatchInstance` in src/terrain_patches.hpp explains these.
layout(location = 0) in vec4 i_corner_stride_and_morph;
layout(location = 1) in vec4 i_edges;
layout(location = 2) in uint i_first_height;

// For each vertex of each patch, its own height and the one that it morphs from.
layout(std430, set = 0, binding = 0) readonly buffer Heights {
    vec2 heights[];
};

// In scene space. `w` is above 0 on the walls.
layout(location = 0) out vec4 v_place;
#ifdef INSPECTED
// Its column and row in the patch, and its level with the morph.
layout(location = 1) out vec3 v_lattice;
#endif

const uint side = 16u;
const uint vertex_count = (side + 1u) * (side + 1u);

void main() {
    // Past the patch's own vertices come copies of them, of which those on the terrain's rim are the foot of its wall.
    bool is_foot = uint(gl_VertexIndex) >= vertex_count;
    uint number = uint(gl_VertexIndex) - (is_foot ? vertex_count : 0u);
    uvec2 lattice = uvec2(number % (side + 1u), number / (side + 1u));
    vec2 odd = vec2(lattice & 1u);
    float stride = i_corner_stride_and_morph.z;

    float edge = lattice.x == 0u ? i_edges.x : lattice.x == side ? i_edges.y : lattice.y == 0u ? i_edges.z : i_edges.w;
    bool on_edge = (lattice.x % side) * (lattice.y % side) == 0u;
    float morph = on_edge ? edge : i_corner_stride_and_morph.w;

    // Inside, it comes from half way between two of its parent's vertices. On an edge it comes from one of them, so
    // that beside a coarser patch there is no vertex in the middle of that patch's edge.
    vec2 unclamped = i_corner_stride_and_morph.xy + vec2(lattice) * stride;
    vec2 own = min(unclamped, placement.last_sample);
    vec2 before = min(unclamped - odd * stride, placement.last_sample);
    vec2 from = on_edge ? before : (before + min(unclamped + odd * stride, placement.last_sample)) / 2;
    vec2 height = heights[i_first_height + number];

    precise vec3 grid = vec3(own.x - placement.eye_sample.x, height.x, own.y - placement.eye_sample.y);
    precise vec3 start = vec3(from.x - placement.eye_sample.x, height.y, from.y - placement.eye_sample.y);
    grid = morph == 1 ? grid : start + (grid - start) * morph;
    precise vec3 offset = (grid - vec3(placement.eye_rest.x, 0, placement.eye_rest.y)) * placement.step;
    bool drops = is_foot && (min(own.x, own.y) == 0 || any(equal(own, placement.last_sample)));
    offset.y = (drops ? placement.floor_height : offset.y) - placement.eye_height;

    v_place = vec4(to_scene(offset), is_foot);
    precise vec4 clip = placement.scene_to_clip * vec4(v_place.xyz, 1);
    gl_Position = clip;
#ifdef INSPECTED
    v_lattice = vec3(lattice, log2(stride) + 1 - morph);
#endif
}
