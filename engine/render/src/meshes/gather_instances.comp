#version 450

// Gathers the instances that a scene draws, by ID, into a contiguous buffer that the vertex stage reads as attributes.
// Looking the instance up in each vertex instead makes the software driver's frames a third longer.

layout(local_size_x = 128) in;

// The number of vec4s in an `Instance` of scene/model_index.hpp.
const uint vectors = 9;

layout(std430, set = 0, binding = 0) readonly buffer Instances {
    vec4 instances[];
};
layout(std430, set = 0, binding = 1) readonly buffer Ids {
    uint ids[];
};
layout(std430, set = 1, binding = 0) writeonly buffer Gathered {
    vec4 gathered[];
};
layout(set = 2, binding = 0) uniform Job {
    uint count;
};

void main() {
    uint slot = gl_GlobalInvocationID.x;
    if (slot < count) {
        uint id = ids[slot];
        for (uint index = 0; index < vectors; ++index) {
            gathered[slot * vectors + index] = instances[id * vectors + index];
        }
    }
}
