#version 450

// Lines up the instances that a scene draws, from those that stay on the GPU, so that vertices can read them as
// attributes. Looking one up in each vertex instead makes the software driver's frames a third longer.

layout(local_size_x = 128) in;

// In an `Instance` of src/model_index.hpp.
const uint vectors = 9;

layout(std430, set = 0, binding = 0) readonly buffer Kept {
    vec4 kept[];
};
layout(std430, set = 0, binding = 1) readonly buffer Ids {
    uint ids[];
};
layout(std430, set = 1, binding = 0) writeonly buffer LinedUp {
    vec4 lined_up[];
};
layout(set = 2, binding = 0) uniform Job {
    uint count;
};

void main() {
    uint place = gl_GlobalInvocationID.x;
    if (place < count) {
        uint id = ids[place];
        for (uint index = 0; index < vectors; ++index) {
            lined_up[place * vectors + index] = kept[id * vectors + index];
        }
    }
}
