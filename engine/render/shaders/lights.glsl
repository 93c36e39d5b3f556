// Every light but the sun. `ListedLight` in src/lights.hpp has the same layout.

struct Light {
    vec3 position;
    // Zero for a directional light.
    float inverse_range;
    vec3 color;
    float cone_scale;
    vec3 backward;
    float cone_offset;
};

// SDL numbers storage buffers after the textures.
#if TEXTURED
#define LIGHTS_BINDING 2
#else
#define LIGHTS_BINDING 1
#endif

layout(std430, set = 2, binding = LIGHTS_BINDING) readonly buffer Lights {
    Light lights[];
};

vec3 reflect_listed_light(Surface surface, vec3 point, Light light) {
    if (light.inverse_range == 0) {
        return light.color * reflect_light(surface, light.backward);
    }
    vec3 offset = light.position - point;
    // A centimetre stands in for the size of the bulb.
    float distance2 = max(dot(offset, offset), 1e-4);
    float reach2 = distance2 * light.inverse_range * light.inverse_range;
    if (reach2 >= 1) {
        return vec3(0);
    }
    vec3 to_light = offset * inversesqrt(distance2);
    // The range's window is from Karis, "Real Shading in Unreal Engine 4" (2013); the cone is KHR_lights_punctual's.
    float window = 1 - reach2 * reach2;
    float cone = clamp(dot(to_light, light.backward) * light.cone_scale + light.cone_offset, 0, 1);
    return light.color * (window * window * cone * cone / distance2) * reflect_light(surface, to_light);
}
