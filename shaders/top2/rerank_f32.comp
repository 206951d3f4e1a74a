#version 460
#include "top2/rerank.glsl"
