// How a surface answers to light; docs/rendering.md gives the equations. Reflectances here are pi times the BRDF,
// because a light's intensity is what a facing white matte surface shows.

struct Surface {
    vec3 color;
    vec3 normal;
    vec3 to_eye;
    vec4 finish;
};

#if FULL_MATERIAL

// In the order of `Shading` in C++.
const int shading_pbr = 0;
const int shading_classic = 1;
const int shading_unlit = 2;

layout(set = 3, binding = 1) uniform Batch {
    int shading;
}
batch;

const float dielectric_reflectance = 0.04;
// Below this, the highlight of a light with no size falls between the pixels.
const float least_roughness = 0.05;

// Schlick (1994): how far reflectance has risen from its value head on towards 1.
float grazing(float cosine) {
    float x = clamp(1 - cosine, 0, 1);
    return x * x * x * x * x;
}

// Shares light between the diffuse base and a mirror-like lobe, as glTF's metal-roughness model does, except that a
// dielectric's lobe fades out as roughness nears 1.
vec3 mix_lobes(Surface surface, float lobe, float rise) {
    float metallic = surface.finish.x;
    float alpha = surface.finish.y * surface.finish.y;
    float coat = mix(dielectric_reflectance, 1, rise) * (1 - alpha * alpha);
    vec3 dielectric = mix(surface.color, vec3(lobe), coat);
    vec3 metal = mix(surface.color, vec3(1), rise) * lobe;
    return mix(dielectric, metal, metallic);
}

// The GGX distribution (Walter et al. 2007) with Smith's height-correlated masking (Heitz 2014).
float ggx(float roughness, float n_h, float n_l, float n_v) {
    float alpha = roughness * roughness;
    float alpha2 = alpha * alpha;
    float spread = (1 - n_h * n_h) + n_h * n_h * alpha2;
    float masking = n_l * sqrt(mix(n_v * n_v, 1, alpha2)) + n_v * sqrt(mix(n_l * n_l, 1, alpha2));
    return alpha2 / (spread * spread * 2 * max(masking, 1e-5));
}

vec3 reflect_light(Surface surface, vec3 to_light) {
    float n_l = max(dot(surface.normal, to_light), 0);
    vec3 sum = to_light + surface.to_eye;
    vec3 halfway = sum * inversesqrt(max(dot(sum, sum), 1e-12));
    float n_h = clamp(dot(surface.normal, halfway), 1e-6, 1);
    if (batch.shading == shading_classic) {
        // The highlight fades over the last few degrees, or it would end in a hard line where the light does.
        float highlight = pow(n_h, surface.finish.w) * min(n_l * 10, 1);
        return surface.color * n_l + surface.finish.rgb * highlight;
    }
    float n_v = abs(dot(surface.normal, surface.to_eye));
    float lobe = ggx(max(surface.finish.y, least_roughness), n_h, n_l, n_v);
    return mix_lobes(surface, lobe, grazing(dot(halfway, to_light))) * n_l;
}

vec3 reflect_ambient(Surface surface) {
    if (batch.shading == shading_classic) {
        return surface.color;
    }
    // Only a smooth surface has enough facets at a grazing angle to brighten there.
    float rise = grazing(abs(dot(surface.normal, surface.to_eye))) * (1 - surface.finish.y);
    return mix_lobes(surface, 1, rise);
}

#else

vec3 reflect_light(Surface surface, vec3 to_light) {
    return surface.color * max(dot(surface.normal, to_light), 0);
}

vec3 reflect_ambient(Surface surface) {
    return surface.color;
}

#endif
