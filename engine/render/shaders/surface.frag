#version 450

#include "features.glsl"
#include "frame.glsl"
#include "shading.glsl"
#include "tonemap.glsl"
#if FULL_LIGHTING
#include "lights.glsl"
#include "shadows.glsl"
#endif

#define VARYING in
#include "varyings.glsl"

#if TEXTURED && FULL_LIGHTING
layout(set = 2, binding = 1) uniform sampler2D base_texture;
#elif TEXTURED
layout(set = 2, binding = 0) uniform sampler2D base_texture;
#endif

layout(location = 0) out vec4 screen_color;

Surface this_surface() {
    Surface surface = Surface(color, normalize(normal), vec3(0), vec4(0));
#if TEXTURED
    surface.color *= texture(base_texture, uv).rgb;
#endif
#if FULL_MATERIAL
    surface.to_eye = frame.orthographic ? -frame.camera_forward : -normalize(position);
    surface.finish = finish;
#endif
    return surface;
}

vec3 reflected(Surface surface) {
    vec3 light = frame.sun_color * reflect_light(surface, frame.to_sun);
#if FULL_LIGHTING
    light *= sun_visibility(position, surface.normal);
    for (int index = 0; index < frame.light_count; ++index) {
        light += reflect_listed_light(surface, position, lights[index]);
    }
#endif
    return light + frame.ambient * reflect_ambient(surface);
}

void main() {
    Surface surface = this_surface();
#if FULL_MATERIAL
    vec3 light = emissive + (batch.shading == shading_unlit ? surface.color : reflected(surface));
#else
    vec3 light = reflected(surface);
#endif
    screen_color = vec4(to_screen(light), 1);
}
