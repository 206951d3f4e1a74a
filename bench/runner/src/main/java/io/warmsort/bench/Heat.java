package io.warmsort.bench;

import java.util.Set;

/** A cell, and the peers that warmsort runs against in it. */
public record Heat(Cell cell, Set<Entrant> peers) {
    public boolean includes(Entrant entrant) {
        return entrant == Entrant.WARMSORT || peers.contains(entrant);
    }
}
