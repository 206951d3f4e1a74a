package io.warmsort.daemon;

import io.warmsort.daemon.engine.cl.OpenClEngines;
import io.warmsort.daemon.engine.cpu.CpuMatchEngine;
import io.warmsort.daemon.engine.cpu.CpuSort;
import io.warmsort.daemon.engine.vk.VulkanEngines;
import io.warmsort.daemon.job.EngineKind;
import io.warmsort.daemon.job.Limits;
import io.warmsort.daemon.rpc.Gate;
import io.warmsort.daemon.rpc.Listeners;
import io.warmsort.daemon.rpc.Practice;
import io.warmsort.daemon.schedule.Devices;
import io.warmsort.daemon.schedule.Driver;
import io.warmsort.daemon.schedule.Inventory;
import io.warmsort.daemon.schedule.Scheduler;
import io.warmsort.protocol.Address;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running server. */
public final class Daemon implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Daemon.class);
    private static final Duration DEVICE_CLOSE_ALLOWANCE = Duration.ofSeconds(30);

    private final Scheduler scheduler;
    private final Listeners listeners;
    private final List<Address> addresses = new ArrayList<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private Optional<Address.Tcp> metricsAddress = Optional.empty();

    private Daemon(Devices devices, Limits limits, Gate gate) {
        scheduler = new Scheduler(devices, limits);
        listeners = new Listeners(scheduler, limits, gate);
    }

    /**
     * Returns once the daemon is ready on every address.
     *
     * @throws IOException if it cannot listen on one; the message says why
     */
    public static Daemon start(Config config) throws IOException {
        return start(
                config,
                List.of(
                        new Driver(EngineKind.OPENCL, OpenClEngines::open, true),
                        new Driver(
                                EngineKind.VULKAN,
                                software -> VulkanEngines.open(software, new CpuMatchEngine()),
                                true)));
    }

    /** Starts with these GPU APIs in place of the usual ones. */
    public static Daemon start(Config config, List<Driver> drivers) throws IOException {
        var gate = new Gate(config.access(), config.listen());
        var devices = new Devices(
                List.of(new CpuSort(), new CpuMatchEngine()),
                drivers,
                config.deviceMemory(),
                config.hostMemory(),
                config.limits().clientMemory());
        var daemon = new Daemon(devices, config.limits(), gate);
        try {
            if (config.warmup() == Config.Warmup.AT_START) {
                List<Inventory.Entry> warm = daemon.scheduler.warmUp().devices();
                for (Inventory.Entry device : warm) {
                    LOG.info("{}: {}, with {} MiB to use", device.engine(), device.name(), device.budgetBytes() >> 20);
                }
                if (warm.stream().anyMatch(Inventory.Entry::gpu)
                        && drivers.stream().anyMatch(Driver::timed)) {
                    Practice.run(
                            daemon.scheduler,
                            warm.stream()
                                    .filter(device -> device.gpu() && device.sorts())
                                    .map(Inventory.Entry::engine)
                                    .collect(Collectors.toSet()));
                }
            }
            if (config.metrics().isPresent()) {
                daemon.metricsAddress = Optional.of(
                        daemon.listeners.serveMetrics(config.metrics().get()));
            }
            for (Address address : config.listen()) {
                daemon.addresses.add(daemon.listeners.listen(address));
            }
        } catch (IOException | RuntimeException e) {
            daemon.close();
            throw e;
        }
        daemon.scheduler.watchDevices(cause -> {
            LOG.error("Stopping, since {}", cause);
            daemon.close();
        });
        return daemon;
    }

    /** Where it listens, with the ports that it picked. */
    public List<Address> addresses() {
        return List.copyOf(addresses);
    }

    public Optional<Address.Tcp> metricsAddress() {
        return metricsAddress;
    }

    /** Whether every device answers and its jobs make progress. */
    public boolean isHealthy() {
        return scheduler.fault().isEmpty();
    }

    /** How long {@link #close} may take while the drivers answer. */
    public Duration longestClose() {
        return listeners.longestStop().plus(DEVICE_CLOSE_ALLOWANCE);
    }

    /** Gives back at once the memory that it keeps for later jobs. */
    public void releaseIdleMemory() {
        scheduler.releaseIdleMemory();
    }

    /** Blocks until {@link #close} has finished, which the daemon calls itself when it loses a device. */
    public void awaitClose() throws InterruptedException, DeviceLostException {
        closed.await();
        Optional<String> fault = scheduler.fault();
        if (fault.isPresent()) {
            throw new DeviceLostException(fault.get());
        }
    }

    /** Lets running jobs finish for a few seconds, cancels the rest, and frees sockets and devices. */
    @Override
    public synchronized void close() {
        if (closed.getCount() == 0) {
            return;
        }
        try {
            if (listeners.stop()) {
                scheduler.close();
            } else {
                LOG.warn("A device is still working, so its memory is left for the process's exit to free");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            closed.countDown();
        }
    }
}
