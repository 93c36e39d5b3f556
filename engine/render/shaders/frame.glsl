// What is the same for every pixel of one camera's picture. `FrameUniforms` in src/frame_uniforms.hpp has the same
// layout. Directions and places are in scene space.

const int cascade_count = 4;

// A vertex stage that reads it defines this as 1.
#ifndef FRAME_SET
#define FRAME_SET 3
#endif

layout(set = FRAME_SET, binding = 0) uniform Frame {
    vec3 ambient;
    float exposure;
    vec3 background;
    int tonemap;
    vec3 to_sun;
    float seconds;
    vec3 sun_color;
    int relief_steps;
    vec3 sun_specular;
    // The level of the sky's map that holds its diffuse light.
    float last_sky_level;
    vec3 camera_position;
    bool orthographic;
    vec3 camera_forward;
    float far;
    // From the middle of the picture to its right and top edges, at a depth of 1.
    vec3 camera_right;
    float sky_intensity;
    vec3 camera_up;
    float sky_lighting;
    vec2 pixel_size;
    // The cosine and sine of the sky's turn.
    vec2 sky_turn;

    vec3 fog_color;
    bool fog_is_sky;
    float fog_density;
    float fog_start;
    // Of the camera, above the height at which the density holds.
    float fog_rise;
    float fog_falloff;

    ivec3 cluster_counts;
    int cluster_shift;
    // From the logarithm of a depth to its slice: a scale and an offset.
    vec2 cluster_slicing;
    uint decal_count;
    // The first lamps, which are directional and in no cluster.
    uint distant_lamp_count;

    // From scene space to the sun's axes.
    mat3 scene_to_sun;
    // For each cascade, the middle of its cube along those axes, and one over the cube's side.
    vec4 cascade_cubes[cascade_count];
    // Depths from the camera at which each cascade starts to give way to the next, and ends.
    vec4 cascade_fades;
    vec4 cascade_ends;
    // Texels along the side of one cascade, and of the lamps' whole atlas.
    float cascade_resolution;
    float lamp_atlas_side;
    float sky_blur;
}
frame;

// Where to look in the sky's maps.
vec3 sky_direction(vec3 direction) {
    vec2 turn = frame.sky_turn;
    return vec3(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

// The level of the sky's filtered map for a roughness. src/sky.cpp fills the levels by the inverse.
float sky_level(float roughness) {
    return frame.last_sky_level * roughness * (2 - roughness);
}

// Where the sky has the colour of fog that is seen in a direction: never on the ground.
vec3 haze_direction(vec3 direction) {
    return normalize(vec3(direction.x, max(direction.y, 0.03), direction.z));
}

// The share of light that fog takes from a ray that starts `rise` above the camera: the closed integral of a density
// that falls exponentially with height.
float fog_amount(float rise, vec3 direction, float reach) {
    float span = max(reach - frame.fog_start, 0);
    float near_end = -frame.fog_falloff * (frame.fog_rise + rise + direction.y * frame.fog_start);
    float climb = frame.fog_falloff * direction.y * span;
    // From the thicker end, so that nothing overflows.
    float thickest = exp(min(near_end + max(-climb, 0), 40));
    float mean = abs(climb) < 1e-2 ? 1 - abs(climb) / 2 : (1 - exp(-abs(climb))) / abs(climb);
    return 1 - exp(-frame.fog_density * thickest * mean * span);
}
