// `normalize` is undefined for a zero vector.
vec3 normalize_or_zero(vec3 direction) {
    return direction * inversesqrt(max(dot(direction, direction), 1e-30));
}
