#version 460
#define FP64
#include "top2/full_scan.glsl"
