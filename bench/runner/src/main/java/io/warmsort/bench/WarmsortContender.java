package io.warmsort.bench;

import io.warmsort.client.Warmsort;
import io.warmsort.protocol.Address;
import java.util.Optional;

/** warmsort, through its Java client. */
public record WarmsortContender(Warmsort client, Exchange exchange) implements Contender {
    @Override
    public String describe() {
        return "%s, %s"
                .formatted(
                        client.info().version(),
                        client.address() instanceof Address.InProcess ? "in this process" : "at " + client.address());
    }

    @Override
    public Optional<Trial> load(Cell cell, Timing timing) {
        return cell.load(client, timing, exchange);
    }
}
