#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#define Component uint8_t
#define COMPONENT_BYTES 1
#define Product uint
#define toBits uint
#define fromBits uint
#include "top2/scan_matrix.glsl"
