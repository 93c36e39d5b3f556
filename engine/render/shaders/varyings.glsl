// What surface.vert hands to surface.frag. Each defines VARYING as its direction.

layout(location = 0) VARYING vec3 normal;
layout(location = 1) flat VARYING vec3 color;
#if NEEDS_POSITION
layout(location = 2) VARYING vec3 position;
#endif
#if TEXTURED
layout(location = 3) VARYING vec2 uv;
#endif
#if FULL_MATERIAL
layout(location = 4) flat VARYING vec3 emissive;
// For pbr, metallic and roughness. For classic, the highlight's colour and power.
layout(location = 5) flat VARYING vec4 finish;
#endif
