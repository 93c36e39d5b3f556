// What is the same for every surface in a frame. `FrameUniforms` in src/scene_pass.cpp has the same layout.

const int cascade_count = 4;

layout(set = 3, binding = 0) uniform Frame {
    vec3 ambient;
    float exposure;
    vec3 to_sun;
    int tonemap;
    vec3 sun_color;
    int light_count;
    vec3 camera_forward;
    bool orthographic;
    // From scene space to the sun's axes.
    mat3 scene_to_sun;
    // For each cascade, the middle of its cube along those axes, and one over the cube's side.
    vec4 cascade_cubes[cascade_count];
    // Depths from the camera at which each cascade starts to give way to the next, and ends.
    vec4 cascade_fades;
    vec4 cascade_ends;
    // Texels along one cascade's side; zero with no shadows.
    float cascade_resolution;
}
frame;
