// The C library's transcendental functions give different last bits on each system, and on processors with and without
// FMA, which would break replay. The program defines its own under the same names, so that C++ and LuaJIT both call
// these instead.
//
// They are SLEEF's "cinz" functions, which give the same bits on every platform. Sine and cosine of everyday angles
// are done here, because scripts call them most and SLEEF's scalar versions take 50% longer than glibc's.
#include <sleef.h>

#include <array>
#include <bit>
#include <cstdint>

namespace {

/// Beyond this, the products in `reduce` would no longer be exact.
constexpr double max_fast_angle = 1.0e6;

/// An angle as a count of quarter turns and a remainder, which is within an eighth of a turn of zero.
struct ReducedAngle {
    std::uint64_t quarter_turns;
    double remainder;
};

/// Cody and Waite's reduction, with pi/2 split into parts of 33, 33 and 53 bits.
ReducedAngle reduce(double angle) {
    constexpr double two_over_pi = 0x1.45f306dc9c883p-1;
    constexpr double half_pi_high = 0x1.921fb544p0;
    constexpr double half_pi_middle = 0x1.0b4611a6p-34;
    constexpr double half_pi_low = 0x1.3198a2e037073p-69;
    // Adding this leaves the nearest integer in the low bits of the sum.
    constexpr double rounder = 0x1.8p52;

    const double shifted = angle * two_over_pi + rounder;
    const double turns = shifted - rounder;
    const double remainder = ((angle - turns * half_pi_high) - turns * half_pi_middle) - turns * half_pi_low;
    return {std::bit_cast<std::uint64_t>(shifted), remainder};
}

/// Seven terms of the Taylor series of sine or cosine, from the one of degree `first_degree`.
consteval std::array<double, 7> taylor_terms(int first_degree) {
    std::array<double, 7> terms{};
    int degree = first_degree;
    for (double& term : terms) {
        double factorial = 1;
        for (int factor = 2; factor <= degree; ++factor) {
            factorial *= factor;
        }
        term = ((degree / 2) % 2 == 0 ? 1 : -1) / factorial;
        degree += 2;
    }
    return terms;
}

/// Estrin's scheme: shorter chains of dependent operations than Horner's.
double polynomial(const std::array<double, 7>& terms, double x) {
    const double x2 = x * x;
    const double low = (terms[0] + terms[1] * x) + (terms[2] + terms[3] * x) * x2;
    const double high = (terms[4] + terms[5] * x) + terms[6] * x2;
    return low + high * (x2 * x2);
}

inline double sine(ReducedAngle angle) {
    static constexpr auto sine_terms = taylor_terms(3);
    static constexpr auto cosine_terms = taylor_terms(4);
    const double x = angle.remainder;
    const double x2 = x * x;
    const double value = (angle.quarter_turns & 1U) == 0 ? x + x * x2 * polynomial(sine_terms, x2)
                                                         : 1 - (0.5 * x2 - x2 * x2 * polynomial(cosine_terms, x2));
    return (angle.quarter_turns & 2U) == 0 ? value : -value;
}

bool has_fast_path(double angle) {
    return __builtin_fabs(angle) < max_fast_angle;
}

} // namespace

extern "C" {

double sin(double x) {
    return has_fast_path(x) ? sine(reduce(x)) : Sleef_cinz_sind1_u10purec(x);
}

double cos(double x) {
    if (!has_fast_path(x)) {
        return Sleef_cinz_cosd1_u10purec(x);
    }
    ReducedAngle angle = reduce(x);
    ++angle.quarter_turns;
    return sine(angle);
}

/// The compiler turns a sine and a cosine of one angle into this.
void sincos(double x, double* sine_of_x, double* cosine_of_x) {
    *sine_of_x = sin(x);
    *cosine_of_x = cos(x);
}

void sincosf(float x, float* sine_of_x, float* cosine_of_x) {
    *sine_of_x = static_cast<float>(sin(double{x}));
    *cosine_of_x = static_cast<float>(cos(double{x}));
}

/// LuaJIT compiles `x^2` to a product, so the interpreter's call must give the same.
double pow(double x, double y) {
    return y == 2 ? x * x : Sleef_cinz_powd1_u10purec(x, y);
}

double atan2(double y, double x) {
    return Sleef_cinz_atan2d1_u10purec(y, x);
}

double hypot(double x, double y) {
    return Sleef_cinz_hypotd1_u05purec(x, y);
}

#define CAIRN_FROM_SLEEF(name)                                                                                         \
    double name(double x) {                                                                                            \
        return Sleef_cinz_##name##d1_u10purec(x);                                                                      \
    }

CAIRN_FROM_SLEEF(tan)
CAIRN_FROM_SLEEF(asin)
CAIRN_FROM_SLEEF(acos)
CAIRN_FROM_SLEEF(atan)
CAIRN_FROM_SLEEF(sinh)
CAIRN_FROM_SLEEF(cosh)
CAIRN_FROM_SLEEF(tanh)
CAIRN_FROM_SLEEF(exp)
CAIRN_FROM_SLEEF(log)
CAIRN_FROM_SLEEF(log2)
CAIRN_FROM_SLEEF(log10)
CAIRN_FROM_SLEEF(exp2)
CAIRN_FROM_SLEEF(cbrt)
}
