import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A Netty server that copies each frame to a pooled direct buffer and answers with its length. The mode {@code buffers}
 * never releases the copy of an upload, and {@code channels} never forgets a channel that has closed.
 */
final class NettyServer implements Server {
    private static final int MESSAGE_BYTES = 600, UPLOAD_BYTES = 32 * 1024;
    private static final Set<Channel> subscribers = ConcurrentHashMap.newKeySet();

    private static final class Handler extends SimpleChannelInboundHandler<ByteBuf> {
        private final String mode;

        Handler(String mode) {
            this.mode = mode;
        }

        @Override
        public void channelActive(ChannelHandlerContext context) {
            subscribers.add(context.channel());
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            if (!mode.equals("channels")) subscribers.remove(context.channel());
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) {
            ByteBuf copy = context.alloc().directBuffer(frame.readableBytes()).writeBytes(frame);
            context.writeAndFlush(context.alloc().directBuffer(4).writeInt(copy.readableBytes()));
            if (!mode.equals("buffers") || copy.readableBytes() != UPLOAD_BYTES) copy.release();
        }
    }

    @Override
    public int start(String mode) throws InterruptedException {
        Channel listener = new ServerBootstrap().group(new NioEventLoopGroup(1), new NioEventLoopGroup(2))
                .channel(NioServerSocketChannel.class)
                .childOption(ChannelOption.ALLOCATOR, PooledByteBufAllocator.DEFAULT)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline().addLast(new LengthFieldBasedFrameDecoder(1 << 20, 0, 4, 0, 4), new Handler(mode));
                    }
                }).bind(LOOPBACK, 0).sync().channel();
        return ((InetSocketAddress) listener.localAddress()).getPort();
    }

    @Override
    public long nativeBytes() {
        return PooledByteBufAllocator.DEFAULT.metric().usedDirectMemory();
    }

    private static Socket open(int port) throws IOException {
        Socket socket = new Socket(LOOPBACK, port);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(60_000);
        return socket;
    }

    private static void send(Socket socket, int bytes) throws IOException {
        socket.getOutputStream().write(ByteBuffer.allocate(4 + bytes).putInt(bytes).array());
        Server.require(new DataInputStream(socket.getInputStream()).readInt() == bytes, "Netty answered with the wrong length");
    }

    @Override
    public Client connect(int port, String mode, int number) throws IOException {
        Socket socket = open(port);
        return new Client() {
            @Override
            public void churn(int turn) throws IOException {
                send(socket, MESSAGE_BYTES + turn % 4000);
            }

            @Override
            public void work(int unit) throws IOException {
                if (!mode.equals("channels")) send(socket, UPLOAD_BYTES);
                if (mode.equals("buffers")) return;
                try (Socket visit = open(port)) {
                    send(visit, MESSAGE_BYTES);
                }
            }

            @Override
            public void close() throws IOException {
                socket.close();
            }
        };
    }
}
