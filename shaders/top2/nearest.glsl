// The nearest two rows, kept by one invocation and merged across a team. The including file defines Key, an
// unsigned type that orders as the distance does.

struct Neighbor {
  Key key;
  uint row;
};

struct NearestTwo {
  Neighbor best;
  Neighbor second;
};

const Neighbor NOBODY = Neighbor(~Key(0), MISSING);
const NearestTwo NONE_YET = NearestTwo(NOBODY, NOBODY);

shared NearestTwo teamShares[gl_WorkGroupSize.x];

bool nearer(Neighbor a, Neighbor b) {
  return a.key < b.key || (a.key == b.key && a.row < b.row);
}

void offer(inout NearestTwo nearest, Neighbor other) {
  if (nearer(other, nearest.best)) {
    nearest = NearestTwo(other, nearest.best);
  } else if (nearer(other, nearest.second)) {
    nearest.second = other;
  }
}

// A team is `team` neighbouring invocations, a power of two. The whole work-group calls this.
NearestTwo mergeTeam(NearestTwo nearest, uint team) {
  uint me = gl_LocalInvocationIndex;
  for (uint partner = 1; partner < team; partner *= 2) {
    barrier();
    teamShares[me] = nearest;
    barrier();
    NearestTwo other = teamShares[me ^ partner];
    offer(nearest, other.best);
    offer(nearest, other.second);
  }
  return nearest;
}

void writeNearest(Address indices, Address distances, uint query, NearestTwo nearest, uvec2 distanceBits) {
  uvec2 rows = uvec2(nearest.best.row, nearest.second.row);
  Pairs(element(indices, query, 8)).at[0] = rows;
  Pairs(element(distances, query, 8)).at[0] = mix(distanceBits, uvec2(INFINITY), equal(rows, uvec2(MISSING)));
}
