// The names that a game's shader sees; docs/shaders.md describes them. The game's code is appended to the stage's own,
// with CAIRN_GAME defined.

struct Vertex {
    vec3 position;
    vec3 normal;
    vec2 uv;
    vec4 color;
    vec4 custom;
    mat4 to_world;
};

struct Surface {
    vec3 color;
    float alpha;
    vec3 normal;
    float metallic;
    float roughness;
    vec3 specular;
    float specular_power;
    vec3 emissive;
    float occlusion;

    vec3 position;
    vec3 to_eye;
    vec2 uv;
    vec4 custom;
};

#ifdef CAIRN_GAME
const bool game_shader = true;
float time;
// meshes/shader_compiler.cpp generates these two, which set the parameters and call the game's function if it has one.
void run_game_vertex(inout Vertex v);
void run_game_surface(inout Surface s);
#else
const bool game_shader = false;
#endif
