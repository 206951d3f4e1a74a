package io.warmsort.daemon.rpc;

import io.grpc.stub.StreamObserver;
import io.warmsort.daemon.job.BufferKind;
import io.warmsort.daemon.job.Caller;
import io.warmsort.daemon.job.EngineKind;
import io.warmsort.daemon.job.JobException;
import io.warmsort.daemon.job.JobStats;
import io.warmsort.daemon.job.MatchJob;
import io.warmsort.daemon.job.Slice;
import io.warmsort.daemon.job.SortJob;
import io.warmsort.daemon.schedule.Scheduler;
import io.warmsort.v1.AllocateRequest;
import io.warmsort.v1.Buffer;
import io.warmsort.v1.BufferRange;
import io.warmsort.v1.GetInfoRequest;
import io.warmsort.v1.Info;
import io.warmsort.v1.MatchRequest;
import io.warmsort.v1.MatchResponse;
import io.warmsort.v1.RunRequest;
import io.warmsort.v1.RunResponse;
import io.warmsort.v1.SortRequest;
import io.warmsort.v1.SortResponse;
import io.warmsort.v1.TraceRequest;
import io.warmsort.v1.TraceResponse;
import io.warmsort.v1.WarmsortGrpc;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The calls of {@code warmsort.v1}. Its methods run on the network's threads, so they only hand work on. */
final class WarmsortService extends WarmsortGrpc.WarmsortImplBase {
    private static final long LARGEST_BUFFER = 1L << 56;

    private final Scheduler scheduler;
    private final CallThreads threads;
    private final Set<Call<Buffer>> allocations = ConcurrentHashMap.newKeySet();

    WarmsortService(Scheduler scheduler, CallThreads threads) {
        this.scheduler = scheduler;
        this.threads = threads;
    }

    @Override
    public void sort(SortRequest request, StreamObserver<SortResponse> responses) {
        var call = new Call<>(responses);
        threads.start(call, () -> {
            SortJob job = SortMessages.decode(request);
            ResultForm form = ResultForm.inlineLike(request.getKeys());
            SortMessages.requireRoom(job, form);
            var response = SortResponse.newBuilder();
            JobStats stats =
                    scheduler.sort(call, job, results -> response.mergeFrom(SortMessages.encode(results, form)));
            call.reply(response.setStats(Reports.stats(stats)).build());
        });
    }

    @Override
    public void trace(TraceRequest request, StreamObserver<TraceResponse> responses) {
        var call = new Call<>(responses);
        threads.start(call, () -> {
            ResultForm form = ResultForm.inlineLike(request.getKeys());
            var response = TraceResponse.newBuilder();
            JobStats stats = scheduler.trace(
                    call, SortMessages.decode(request), step -> response.addSteps(SortMessages.encode(step, form)));
            call.reply(response.setStats(Reports.stats(stats)).build());
        });
    }

    @Override
    public void match(MatchRequest request, StreamObserver<MatchResponse> responses) {
        var call = new Call<>(responses);
        threads.start(call, () -> {
            MatchJob job = MatchMessages.decode(request);
            ResultForm form = ResultForm.inlineLike(request.getQuery());
            MatchMessages.requireRoom(job, form);
            var response = MatchResponse.newBuilder();
            JobStats stats =
                    scheduler.match(call, job, results -> response.mergeFrom(MatchMessages.encode(results, form)));
            call.reply(response.setStats(Reports.stats(stats)).build());
        });
    }

    @Override
    public StreamObserver<RunRequest> run(StreamObserver<RunResponse> responses) {
        var call = new RunCall(responses);
        threads.start(call, () -> {
            JobStats stats = run(call, call.next().orElse(RunRequest.getDefaultInstance()));
            call.send(RunResponse.newBuilder().setStats(Reports.stats(stats)).build());
            call.complete();
        });
        return call;
    }

    @Override
    public void allocate(AllocateRequest request, StreamObserver<Buffer> responses) {
        var call = new Call<>(responses);
        threads.start(call, () -> {
            String id = allocate(call, request);
            allocations.add(call);
            call.onCancel(() -> {
                allocations.remove(call);
                scheduler.release(id);
            });
            call.responses()
                    .onNext(Buffer.newBuilder()
                            .setId(id)
                            .setSize(request.getSize())
                            .build());
        });
    }

    @Override
    public void getInfo(GetInfoRequest request, StreamObserver<Info> responses) {
        var call = new Call<>(responses);
        threads.start(call, () -> call.reply(Reports.info(scheduler.inventory())));
    }

    /** Ends the calls that keep buffers alive, which would otherwise outlast any shutdown. */
    void endAllocations() {
        allocations.forEach(call -> call.fail(JobException.shuttingDown()));
    }

    private JobStats run(RunCall call, RunRequest header) {
        Fields.requireKnown("header", header);
        return switch (header.getPartCase()) {
            case SORT ->
                scheduler.sort(
                        call,
                        SortMessages.decode(header.getSort()),
                        results -> call.send(
                                RunResponse.newBuilder().setSort(SortMessages.encode(results, ResultForm.STREAMED)),
                                results.all()));
            case MATCH ->
                scheduler.match(
                        call,
                        MatchMessages.decode(header.getMatch()),
                        results -> call.send(
                                RunResponse.newBuilder().setMatch(MatchMessages.encode(results, ResultForm.STREAMED)),
                                results.all()));
            case MATCH_PAIRS ->
                scheduler.matchPairs(
                        call,
                        MatchMessages.decode(header.getMatchPairs()),
                        results -> call.send(
                                RunResponse.newBuilder().setPairBatch(MatchMessages.encode(results)),
                                results.arrays().all()));
            case WRITE ->
                scheduler.write(
                        call,
                        start("write", header.getWrite()),
                        header.getWrite().getLength());
            case READ ->
                scheduler.read(
                        call, start("read", header.getRead()), header.getRead().getLength(), call::sendChunks);
            case CHUNK, PART_NOT_SET ->
                throw JobException.invalid(
                        "header", "the stream must start with a header: sort, match, match_pairs, write or read");
        };
    }

    private static Slice start(String field, BufferRange range) {
        Fields.requireKnown(field, range);
        return new Slice(field, range.getId(), range.getOffset());
    }

    private String allocate(Caller caller, AllocateRequest request) {
        Fields.requireKnown("allocate", request);
        BufferKind kind = switch (request.getKind()) {
            case BUFFER_KIND_AUTO -> BufferKind.AUTO;
            case BUFFER_KIND_DEVICE -> BufferKind.DEVICE;
            case BUFFER_KIND_HOST -> BufferKind.HOST;
            case BUFFER_KIND_SHARED, UNRECOGNIZED ->
                throw JobException.unsupported("kind", request.getKind().name());
        };
        Optional<EngineKind> engine = Fields.engine("engine", request.getEngine());
        if (engine.isPresent() && kind != BufferKind.DEVICE) {
            throw JobException.invalid(
                    "engine", "engine goes with BUFFER_KIND_DEVICE, but kind is " + request.getKind());
        }
        if (Long.compareUnsigned(request.getSize(), LARGEST_BUFFER) > 0) {
            throw JobException.tooLarge("no memory holds " + Long.toUnsignedString(request.getSize()) + " bytes");
        }
        return scheduler.allocate(caller, request.getSize(), kind, engine);
    }
}
