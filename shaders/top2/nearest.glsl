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

// Neither of these branches, as invocations would seldom agree.
bool nearer(Neighbor a, Neighbor b) {
  bool lower = a.key < b.key, tied = a.key == b.key, earlier = a.row < b.row;
  return tied ? earlier : lower;
}

void offer(inout NearestTwo nearest, Neighbor other) {
  bool first = nearer(other, nearest.best), placed = nearer(other, nearest.second);
  Neighbor best = nearest.best, second = nearest.second;
  second = placed ? other : second;
  nearest = NearestTwo(first ? other : best, first ? best : second);
}

Neighbor swapAcross(Neighbor mine, uint partner) {
  return Neighbor(subgroupShuffleXor(mine.key, partner), subgroupShuffleXor(mine.row, partner));
}

// A team is `team` neighbouring places, a power of two. The whole work-group calls this.
NearestTwo mergeTeam(NearestTwo nearest, uint team) {
  for (uint partner = 1; partner < team; partner *= 2) {
    NearestTwo other;
    if (partner < gl_SubgroupSize) {
      other = NearestTwo(swapAcross(nearest.best, partner), swapAcross(nearest.second, partner));
    } else {
      barrier();
      teamShares[myPlace()] = nearest;
      barrier();
      other = teamShares[myPlace() ^ partner];
    }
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
