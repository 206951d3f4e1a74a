package io.warmsort.protocol;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Where daemon and client meet when nobody gives an address. */
public final class DefaultSockets {
    private static final Set<PosixFilePermission> OTHERS_WRITE =
            Set.of(PosixFilePermission.GROUP_WRITE, PosixFilePermission.OTHERS_WRITE);

    private DefaultSockets() {}

    /**
     * {@code warmsort/warmsort.sock} under {@code $XDG_RUNTIME_DIR}, then under {@code /run}. A daemon listens on the
     * first; a client takes the first that answers. A place that others can write is left out, since anyone could
     * pose as the daemon there.
     */
    public static List<Address.Unix> candidates(Map<String, String> environment) {
        List<Address.Unix> sockets = new ArrayList<>();
        for (Path base : List.of(Path.of(environment.getOrDefault("XDG_RUNTIME_DIR", "")), Path.of("/run"))) {
            Path folder = base.resolve("warmsort");
            if (base.isAbsolute() && isOursAlone(base) && (Files.notExists(folder) || onlyOwnerWrites(folder))) {
                sockets.add(new Address.Unix(folder.resolve("warmsort.sock")));
            }
        }
        return List.copyOf(sockets);
    }

    private static boolean isOursAlone(Path folder) {
        try {
            Object owner = Files.getAttribute(folder, "unix:uid");
            return onlyOwnerWrites(folder)
                    && (owner.equals(0) || owner.equals(Files.getAttribute(Path.of("/proc/self"), "unix:uid")));
        } catch (IOException missing) {
            return false;
        }
    }

    private static boolean onlyOwnerWrites(Path folder) {
        try {
            return Collections.disjoint(Files.getPosixFilePermissions(folder), OTHERS_WRITE);
        } catch (IOException unreadable) {
            return false;
        }
    }
}
