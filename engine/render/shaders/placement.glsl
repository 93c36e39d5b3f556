// Where a vertex of an instance lies. "Scene space" has the world's axes and the camera at its origin.

layout(location = 0) in vec3 vertex_position;
// The rows of the instance's transform into scene space.
layout(location = 1) in vec4 row_x;
layout(location = 2) in vec4 row_y;
layout(location = 3) in vec4 row_z;

layout(set = 1, binding = 0) uniform Viewpoint {
    mat4 scene_to_clip;
};

vec3 scene_position() {
    vec4 position = vec4(vertex_position, 1);
    return vec3(dot(row_x, position), dot(row_y, position), dot(row_z, position));
}
