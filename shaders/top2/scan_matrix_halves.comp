#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define Component float16_t
#define COMPONENT_BYTES 2
#define Product float
#define toBits floatBitsToUint
#define fromBits uintBitsToFloat
#include "top2/scan_matrix.glsl"
