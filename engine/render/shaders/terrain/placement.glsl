// Where a terrain lies. The including stage defines UNIFORM_SET. "Grid space" has a sample's column as x and its row as
// z; "own space" is scene space turned to the terrain's axes.

#include "bits.glsl"

// Its default is its place among the values that `specialize` in src/pipelines.cpp writes.
layout(constant_id = 1) const uint compiled_terrain = 1u;

bool terrain_has(uint bits) {
    return (compiled_terrain & bits) != 0u;
}

// `PlacementUniforms` in src/terrain_uniforms.hpp has the same layout.
layout(set = UNIFORM_SET, binding = PLACEMENT_BINDING) uniform Placement {
    mat4 scene_to_clip;
    // The camera in grid space, as whole numbers and the rest, which keeps a float's precision for what is near it.
    vec2 eye_sample;
    vec2 eye_rest;
    // Metres for each unit of grid space.
    vec3 step;
    // Metres above the terrain's entity, as are all heights here.
    float eye_height;
    // The terrain's +X in the world's X and Z.
    vec2 heading;
    vec2 last_sample;
    float sea_level;
    // Where the walls around its rim end.
    float floor_height;
    float sea_reach;
}
placement;

vec3 to_scene(vec3 own) {
    vec2 turn = placement.heading;
    precise vec3 turned = vec3(turn.x * own.x - turn.y * own.z, own.y, turn.y * own.x + turn.x * own.z);
    return turned;
}

vec3 to_own(vec3 scene) {
    vec2 turn = placement.heading;
    return vec3(turn.x * scene.x + turn.y * scene.z, scene.y, turn.x * scene.z - turn.y * scene.x);
}
