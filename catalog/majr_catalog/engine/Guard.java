package majr;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.UnaryOperator;
import org.opensearch.common.settings.Settings;
import org.opensearch.common.util.concurrent.ThreadContext;
import org.opensearch.core.common.io.stream.NamedWriteableRegistry;
import org.opensearch.core.rest.RestStatus;
import org.opensearch.http.HttpChannel;
import org.opensearch.plugins.ActionPlugin;
import org.opensearch.plugins.NetworkPlugin;
import org.opensearch.plugins.Plugin;
import org.opensearch.rest.BytesRestResponse;
import org.opensearch.rest.RestChannel;
import org.opensearch.rest.RestHandler;
import org.opensearch.rest.RestRequest;
import org.opensearch.secure_sm.AccessController;
import org.opensearch.transport.TransportInterceptor;
import org.opensearch.transport.TransportRequest;
import org.opensearch.transport.TransportRequestHandler;
import org.opensearch.transport.client.node.NodeClient;

/** Answers only the users whose ids are in config/users. Linux's table of sockets says whose each connection is. */
public class Guard extends Plugin implements ActionPlugin, NetworkPlugin {
    private static final String REFUSAL = """
        {"error": {"type": "other_user_exception", "reason": "It answers only users who can write to its home."}}""";
    private static final List<Path> TABLES = List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"));
    private static final int FROM = 1, TO = 2, USER = 7, INODE = 9;
    // A table that changes while it is read can skip a row.
    private static final int READINGS = 5;

    private final Path users;
    private final Map<HttpChannel, Boolean> admitted = Collections.synchronizedMap(new WeakHashMap<>());

    public Guard(Settings settings, Path config) {
        users = config.resolve("users");
    }

    @Override
    public UnaryOperator<RestHandler> getRestHandlerWrapper(ThreadContext context) {
        return handler -> new RestHandler.Wrapper(handler) {
            @Override
            public void handleRequest(RestRequest request, RestChannel channel, NodeClient client) throws Exception {
                if (isAdmitted(request.getHttpChannel())) {
                    super.handleRequest(request, channel, client);
                } else {
                    channel.sendResponse(new BytesRestResponse(RestStatus.FORBIDDEN, "application/json", REFUSAL));
                }
            }
        };
    }

    /** Closes the port for other nodes, which takes writes too. A single node sends only to itself, directly. */
    @Override
    public List<TransportInterceptor> getTransportInterceptors(NamedWriteableRegistry registry, ThreadContext context) {
        return List.of(new TransportInterceptor() {
            @Override
            public <T extends TransportRequest> TransportRequestHandler<T> interceptHandler(
                String action, String executor, boolean isForced, TransportRequestHandler<T> handler
            ) {
                return (request, channel, task) -> {
                    if (!channel.getChannelType().equals("direct")) {
                        throw new SecurityException("This engine has no other nodes.");
                    }
                    handler.messageReceived(request, channel, task);
                };
            }
        });
    }

    private boolean isAdmitted(HttpChannel channel) throws IOException {
        if (!admitted.containsKey(channel)) {
            admitted.put(channel, AccessController.doPrivilegedChecked(() -> {
                return Files.readAllLines(users).contains(userOf(channel));
            }));
        }
        return admitted.get(channel);
    }

    private static String userOf(HttpChannel channel) throws IOException {
        String from = asInTable(channel.getRemoteAddress()), to = asInTable(channel.getLocalAddress());
        for (int reading = 0; reading < READINGS; reading++) {
            for (Path table : TABLES) {
                for (String row : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                    String[] cells = row.trim().split(" +");
                    // A socket that its process has closed has no inode, and is listed as root's.
                    if (cells[FROM].endsWith(from) && cells[TO].endsWith(to) && !cells[INODE].equals("0")) {
                        return cells[USER];
                    }
                }
            }
        }
        return "unknown";
    }

    private static String asInTable(InetSocketAddress address) {
        int host = ByteBuffer.wrap(address.getAddress().getAddress()).order(ByteOrder.nativeOrder()).getInt();
        return "%08X:%04X".formatted(host, address.getPort());
    }
}
