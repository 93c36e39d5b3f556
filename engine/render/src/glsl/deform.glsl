// Morph targets and skinning, for meshes/mesh.vert. scene/deformations.cpp writes both buffers.

// Storage buffers are bound after a stage's textures. Only a game's vertex shader has any, and it has four.
#ifdef CAIRN_GAME
#define FIRST_BUFFER 4
#else
#define FIRST_BUFFER 0
#endif

// Each piece has a record: the distance back to its joint matrices (0 for no skin), and the number of morphs that
// follow it. Each morph is the start of its offsets in `mesh_words`, as two 16-bit halves, and its weight.
layout(std430, set = 0, binding = FIRST_BUFFER) readonly buffer Poses {
    vec4 pose_words[];
};

// For each vertex, four joints and four weights of 16 bits. Then for each morph and vertex, a position and a normal.
layout(std430, set = 0, binding = FIRST_BUFFER + 1) readonly buffer Deformable {
    uvec4 mesh_words[];
};

void deform(uint record, inout vec3 position, inout vec3 normal, inout vec4 tangent) {
    uvec2 header = uvec2(pose_words[record].xy);
    for (uint index = 1; index <= header.y; ++index) {
        vec4 morph = pose_words[record + index];
        uint at = (uint(morph.x) << 16) + uint(morph.y) + 2 * gl_VertexIndex;
        position += uintBitsToFloat(mesh_words[at].xyz) * morph.z;
        normal += uintBitsToFloat(mesh_words[at + 1].xyz) * morph.z;
    }
    if (header.x == 0) {
        return;
    }
    uvec4 influence = mesh_words[gl_VertexIndex];
    uvec4 joints = record - header.x + 3 * ((influence.xxyy >> uvec4(0, 16, 0, 16)) & 0xFFFF);
    vec4 weights = vec4(unpackUnorm2x16(influence.z), unpackUnorm2x16(influence.w));
    weights /= max(dot(weights, vec4(1)), 1e-9);
    mat3x4 rows = mat3x4(0);
    for (int slot = 0; slot < 4; ++slot) {
        uint at = joints[slot];
        rows += mat3x4(pose_words[at], pose_words[at + 1], pose_words[at + 2]) * weights[slot];
    }
    mat3 axes = mat3(rows);
    mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    position = vec4(position, 1) * rows;
    float handedness = sign(dot(axes[0], cofactors[0]));
    normal = normalize_or_zero(normal * cofactors * handedness);
    tangent = vec4(tangent.xyz * axes, tangent.w * handedness);
}
