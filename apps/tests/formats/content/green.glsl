vec3 green() {
    return vec3(0, 1, 0);
}
