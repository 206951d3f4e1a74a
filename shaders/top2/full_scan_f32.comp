#version 460
#include "top2/full_scan.glsl"
