/** Decoding, flow control and status codes: the only user of gRPC and protobuf. */
@NullMarked
package io.warmsort.daemon.rpc;

import org.jspecify.annotations.NullMarked;
