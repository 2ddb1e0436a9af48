import java.io.*;
import java.lang.management.ManagementFactory;
import java.lang.ref.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.InputSource;
import org.xml.sax.XMLReader;

/**
 * The mechanisms of twenty public leak reports, each with its fix; tests/analysis/reported_leaks.tsv names the blame.
 * Arguments: a case's name, then {@code leaking} or {@code fixed}. Each command does one more round of work.
 */
public final class ReportedLeaks {
    static boolean fixed;
    static int round;
    static int serial;

    static final class Payload implements Serializable {
        private static final long serialVersionUID = 1;
        final byte[] bytes = new byte[200];
    }

    interface Scenario {
        void work() throws Exception;
    }

    static void times(int count, Scenario once) throws Exception {
        for (int i = 0; i < count; i++) once.work();
    }

    /** Callers add suppressed exceptions to one that is shared: https://github.com/netty/netty/pull/9152 */
    static final class SharedFailure implements Scenario {
        @SuppressWarnings("serial")
        final Exception timeout = new Exception("no answer", null, !fixed, false) {};
        final Exception[] lastLogged = new Exception[20];

        public void work() throws Exception {
            times(60, () -> {
                Exception note = new IllegalStateException("while waiting for call " + serial);
                timeout.addSuppressed(note);
                lastLogged[serial++ % lastLogged.length] = note;
            });
        }
    }

    /** Each client wraps the wrapper of the one before: https://github.com/elastic/elasticsearch-hadoop/pull/823 */
    static final class Rewrapped implements Scenario {
        static final class Protocol {
            final Payload trustStore = new Payload();
            Protocol wrapped;
        }

        final Map<String, Protocol> protocols = new HashMap<>(Collections.singletonMap("https", new Protocol()));

        public void work() throws Exception {
            times(40, () -> {
                Protocol installed = protocols.get("https");
                Protocol wrapper = new Protocol();
                wrapper.wrapped = fixed && installed.wrapped != null ? installed.wrapped : installed;
                protocols.put("https", wrapper);
            });
        }
    }

    /** Closing leaves the shutdown hook registered: https://github.com/jaegertracing/jaeger-client-java/pull/678 */
    static final class ShutdownHooks implements Scenario {
        static final class Tracer {
            final List<Payload> unsent = new ArrayList<>(Arrays.asList(new Payload(), new Payload()));
            final Thread hook = new Thread(unsent::clear);
        }

        final Deque<Tracer> open = new ArrayDeque<>();

        public void work() throws Exception {
            times(30, () -> {
                open.add(new Tracer());
                Runtime.getRuntime().addShutdownHook(open.getLast().hook);
                if (open.size() <= 5) return;
                Tracer closed = open.remove();
                if (fixed) Runtime.getRuntime().removeShutdownHook(closed.hook);
            });
        }
    }

    /** A member that leaves keeps its MBean: https://github.com/scalecube/scalecube-cluster/pull/363 */
    static final class MBeans implements Scenario {
        public interface MemberMBean {
            int getStateSize();
        }

        static final class Member implements MemberMBean {
            final Payload state = new Payload();

            public int getStateSize() {
                return state.bytes.length;
            }
        }

        final MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        final Deque<ObjectName> running = new ArrayDeque<>();

        public void work() throws Exception {
            times(40, () -> {
                running.add(new ObjectName("cluster:type=Member,id=" + serial++));
                server.registerMBean(new Member(), running.getLast());
                if (running.size() <= 8) return;
                ObjectName stopped = running.remove();
                if (fixed) server.unregisterMBean(stopped);
            });
        }
    }

    /**
     * Unshared objects die, but each takes a slot in the arrays of a stream that is never reset:
     * http://jigneshsatra.blogspot.com/2011/04/memory-leak-in-objectoutputstream.html
     */
    static final class UnsharedWrites implements Scenario {
        final ByteArrayOutputStream wire = new ByteArrayOutputStream();
        ObjectOutputStream out;

        public void work() throws Exception {
            if (out == null) out = new ObjectOutputStream(wire);
            times(5000, () -> {
                out.writeUnshared(new long[] {serial++, round});
                if (fixed && serial % 700 == 0) out.reset();
                out.flush();
                wire.reset();
            });
        }
    }

    /** A dropped topic's empty levels stay: https://github.com/aws-greengrass/aws-greengrass-nucleus/pull/1671 */
    static final class TopicTree implements Scenario {
        static final class Level {
            final Map<String, Level> children = new ConcurrentHashMap<>();
            final Set<Payload> subscribers = new HashSet<>();

            void subscribe(String[] topic, int depth) {
                if (depth == topic.length) subscribers.add(new Payload());
                else children.computeIfAbsent(topic[depth], name -> new Level()).subscribe(topic, depth + 1);
            }

            /** Returns whether this level is now unused. */
            boolean unsubscribe(String[] topic, int depth) {
                if (depth == topic.length) subscribers.clear();
                boolean unused = depth < topic.length && children.get(topic[depth]).unsubscribe(topic, depth + 1);
                if (unused && fixed) children.remove(topic[depth]);
                return subscribers.isEmpty() && children.isEmpty();
            }
        }

        final Level root = new Level();
        final Deque<String[]> active = new ArrayDeque<>();

        public void work() throws Exception {
            times(150, () -> {
                active.add(("site" + serial % 3 + "/device" + serial % 20 + "/job" + serial++ + "/reply").split("/"));
                root.subscribe(active.getLast(), 0);
                if (active.size() > 70) root.unsubscribe(active.remove(), 0);
            });
        }
    }

    /** A history is cut to size by taking a view of it: https://github.com/pentaho/pentaho-kettle/pull/276 */
    static final class SubLists implements Scenario {
        List<Payload> recent = new ArrayList<>();

        public void work() throws Exception {
            times(150, () -> {
                recent.add(new Payload());
                if (recent.size() <= 100) return;
                if (fixed) recent.remove(0);
                else recent = recent.subList(1, recent.size());
            });
        }
    }

    /** A pooled XML parser interns every prefix that it meets: https://github.com/eclipse-ee4j/metro-saaj/issues/46 */
    static final class ParserSymbols implements Scenario {
        XMLReader pooled;

        public void work() throws Exception {
            if (pooled == null) {
                SAXParserFactory factory = SAXParserFactory.newInstance();
                factory.setNamespaceAware(true);
                pooled = factory.newSAXParser().getXMLReader();
                if (fixed) pooled.setFeature("jdk.xml.resetSymbolTable", true);
            }
            times(150, () -> {
                String message = "<@:order xmlns:@='urn:shop'><@:item/></@:order>".replace("@", "ns" + serial++);
                pooled.parse(new InputSource(new StringReader(message)));
            });
        }
    }

    /** A parallel loader keeps a lock for each name looked up: https://github.com/jenkinsci/jenkins/pull/10659 */
    static final class LoadingLocks implements Scenario {
        static final class Loader extends ClassLoader {
            static {
                registerAsParallelCapable();
            }

            final Map<String, Reference<String>> weakLocks = new WeakHashMap<>();

            Loader() {
                super(null);
            }

            @Override
            protected synchronized Object getClassLoadingLock(String name) {
                if (!fixed) return super.getClassLoadingLock(name);
                String lock = weakLocks.getOrDefault(name, new WeakReference<>(null)).get();
                if (lock == null) weakLocks.put(lock = new String(name), new WeakReference<>(lock));
                return lock;
            }
        }

        final Loader loader = new Loader();
        int absent;

        public void work() throws Exception {
            System.gc();
            times(300, () -> {
                try {
                    loader.loadClass("scripts.Name" + serial++);
                } catch (ClassNotFoundException expected) {
                    absent++;
                }
            });
        }
    }

    /** Deliveries outrun a channel's consumer: https://github.com/rabbitmq/rabbitmq-java-client/issues/19 */
    static final class Backlog implements Scenario {
        final Map<String, Queue<Payload>> deliveries = new HashMap<>();

        public void work() throws Exception {
            for (String channel : "orders mail audit".split(" ")) {
                Queue<Payload> queue = deliveries.computeIfAbsent(
                        channel, name -> fixed ? new LinkedBlockingQueue<>(300) : new LinkedList<>());
                // Nothing in the queue survives a round.
                times(3000, () -> {
                    while (!queue.offer(new Payload())) queue.remove();
                    if (serial++ % 15 != 0 || !channel.equals("mail")) queue.remove();
                });
            }
        }
    }

    /** Closing a client leaves its executor running: https://github.com/hiero-ledger/hiero-sdk-java/issues/1084 */
    static final class ClientPools implements Scenario {
        final Deque<ExecutorService> open = new ArrayDeque<>();

        public void work() throws Exception {
            times(6, () -> {
                open.add(Executors.newFixedThreadPool(2));
                times(4, () -> open.getLast().submit(Payload::new).get());
                if (open.size() <= 2) return;
                ExecutorService closed = open.remove();
                if (!fixed) return;
                closed.shutdown();
                closed.awaitTermination(1, TimeUnit.MINUTES);
            });
        }
    }

    /**
     * Each new thread-local variable takes the next index in an array of every event loop, and none is used again:
     * https://github.com/eclipse-vertx/vert.x/issues/5078
     */
    static final class IndexedLocals implements Scenario {
        static final class Loop {
            Object[] slots = new Object[32];
        }

        static final class Local {
            final int index = serial++;

            void set(Loop loop, Object value) {
                while (index >= loop.slots.length) loop.slots = Arrays.copyOf(loop.slots, 2 * loop.slots.length);
                loop.slots[index] = value;
            }
        }

        final Loop[] loops = {new Loop(), new Loop(), new Loop(), new Loop()};
        final Local shared = new Local();

        public void work() throws Exception {
            for (int request = 0; request < 6000; request++) {
                Local local = fixed ? shared : new Local();
                local.set(loops[request % loops.length], new Payload());
                local.set(loops[request % loops.length], null);
            }
        }
    }

    /** Removing a queue's last item leaves its node linked: https://github.com/Atmosphere/atmosphere/issues/2290 */
    static final class EmptyNodes implements Scenario {
        static final class Node {
            Object item;
            Node next;
        }

        final Node resources = new Node();
        Node tail = resources;

        Object add() {
            tail = tail.next = new Node();
            return tail.item = new Payload();
        }

        void remove(Object item) {
            for (Node before = resources, node; (node = before.next) != null; ) {
                boolean found = node.item == item;
                if (found) node.item = null;
                if (node != tail && (fixed ? node.item == null : found)) before.next = node.next;
                else before = node;
                if (found) return;
            }
        }

        public void work() throws Exception {
            if (round == 0) times(25, this::add);
            times(800, () -> remove(add()));
        }
    }

    /** A cancelled subscriber pins a bounded buffer's old nodes: https://github.com/ReactiveX/RxJava/pull/6371 */
    static final class ReplayCursor implements Scenario {
        static final class Node {
            final Payload value = new Payload();
            Node next;
        }

        static final class Subscriber {
            Node position;
        }

        final Subscriber cancelled = new Subscriber();
        Node head = new Node();
        Node tail = head;

        public void work() throws Exception {
            if (round == 0) cancelled.position = head;
            times(250, () -> {
                tail = tail.next = new Node();
                if (++serial > 64) head = head.next;
            });
            if (fixed) cancelled.position = null;
        }
    }

    /** A clean-up action holds the object it waits for: https://github.com/eclipse-ee4j/glassfish-hk2/pull/965 */
    static final class CleanerHoldsOwner implements Scenario {
        static final class Scope {
            final Map<String, Payload> instances = new HashMap<>(Collections.singletonMap("service", new Payload()));
        }

        final class Cleanup extends PhantomReference<Scope> {
            final Runnable action;

            Cleanup(Scope scope) {
                super(scope, unreachable);
                action = fixed ? scope.instances::clear : () -> scope.instances.clear();
            }
        }

        final ReferenceQueue<Scope> unreachable = new ReferenceQueue<>();
        final Set<Cleanup> registered = new HashSet<>();

        public void work() throws Exception {
            System.gc();
            for (Cleanup due; (due = (Cleanup) unreachable.remove(100)) != null; ) {
                registered.remove(due);
                due.action.run();
            }
            times(80, () -> registered.add(new Cleanup(new Scope())));
        }
    }

    /** Calls that time out in an outage stay listed as open: https://github.com/camunda/camunda/issues/8541 */
    static final class TimedOutCalls implements Scenario {
        final List<CompletableFuture<Payload>> openCalls = new ArrayList<>();
        final Deque<CompletableFuture<Payload>> inFlight = new ArrayDeque<>();

        public void work() throws Exception {
            int unanswered = new int[] {20, 0, 140, 0, 60, 90}[round % 6];
            int load = new int[] {200, 120, 260, 90, 240, 150}[round % 6];
            for (int i = 0; i < 2000; i++) {
                inFlight.add(new CompletableFuture<>());
                openCalls.add(inFlight.getLast());
                while (inFlight.size() > load) {
                    CompletableFuture<Payload> call = inFlight.remove();
                    if (unanswered-- > 0) call.completeExceptionally(new TimeoutException("call " + serial++));
                    else call.complete(new Payload());
                    if (fixed || !call.isCompletedExceptionally()) openCalls.remove(call);
                }
            }
        }
    }

    /** Unreleased pooled buffers make an arena add native chunks: https://github.com/dCache/dcache/issues/6209 */
    static final class BufferArena implements Scenario {
        static final int PAGES = 64;

        static final class Chunk {
            final ByteBuffer memory = ByteBuffer.allocateDirect(PAGES * 8192);
            final BitSet used = new BitSet(PAGES);
            Chunk next;
        }

        final Chunk chunks = new Chunk();
        final Deque<Runnable> releases = new ArrayDeque<>();

        /** Returns what gives the page back. */
        Runnable allocate() {
            Chunk chunk = chunks;
            for (; chunk.used.cardinality() == PAGES; chunk = chunk.next) {
                if (chunk.next == null) chunk.next = new Chunk();
            }
            BitSet used = chunk.used;
            int page = used.nextClearBit(0);
            used.set(page);
            return () -> used.clear(page);
        }

        public void work() throws Exception {
            times(2000, () -> {
                releases.add(allocate());
                if (releases.size() <= 100) return;
                Runnable release = releases.remove();
                boolean writeFailed = serial++ % 10 == 0;
                if (fixed || !writeFailed) release.run();
            });
        }
    }

    /** A call made from a callback inherits the last call's context: https://github.com/grpc/grpc-java/issues/2829 */
    static final class InheritedContext implements Scenario {
        static final class Context {
            final String trace = "trace-" + serial++;
            final Context parent;

            Context(Context parent) {
                this.parent = parent;
            }
        }

        final Context background = new Context(null);
        final ThreadLocal<Context> current = ThreadLocal.withInitial(() -> background);
        final Queue<Runnable> callbacks = new ArrayDeque<>();

        void poll() {
            Context ofCall = new Context(fixed ? background : current.get());
            callbacks.add(() -> {
                current.set(ofCall);
                poll();
                current.remove();
            });
        }

        public void work() throws Exception {
            if (round == 0) times(5, this::poll);
            times(400, () -> callbacks.remove().run());
        }
    }

    /** A restarted entity's old reference stays in an immutable map: https://github.com/akka/akka-core/issues/22893 */
    static final class ImmutableIndex implements Scenario {
        static final class Ref {
            final int hash = serial++ * 40503 & 0xFFFF;
            final String path = "/shard/entity-" + serial;
        }

        static final class Branch {
            final Object[] slots;

            Branch(Object[] slots) {
                this.slots = slots;
            }
        }

        /** A copy of a hash trie with one leaf replaced; null stands for a missing leaf and for an empty trie. */
        static Object with(Object trie, int hash, int depth, Object leaf) {
            if (depth == 4) return leaf;
            Object[] slots = trie == null ? new Object[16] : ((Branch) trie).slots.clone();
            slots[hash & 15] = with(slots[hash & 15], hash >> 4, depth + 1, leaf);
            return Arrays.stream(slots).allMatch(Objects::isNull) ? null : new Branch(slots);
        }

        final Ref[] refById = new Ref[200];
        final Random random = new Random(1);
        Object idByRef;

        void start(int id, boolean forgetOld) {
            if (forgetOld) idByRef = with(idByRef, refById[id].hash, 0, null);
            refById[id] = new Ref();
            idByRef = with(idByRef, refById[id].hash, 0, new AbstractMap.SimpleImmutableEntry<>(refById[id], id));
        }

        public void work() throws Exception {
            for (int id = 0; round == 0 && id < refById.length; id++) start(id, false);
            times(600, () -> {
                boolean crashed = random.nextInt(8) == 0;
                start(random.nextInt(refById.length), fixed || !crashed);
            });
        }
    }

    /** The span of an endless stream logs every message: https://github.com/opentracing-contrib/java-grpc/issues/59 */
    static final class StreamSpans implements Scenario {
        static final class Span {
            final List<Map<String, Object>> logs = new ArrayList<>();
        }

        final Map<Integer, Span> spanByStream = new ConcurrentHashMap<>();
        final Deque<Span> unreported = new ArrayDeque<>();

        public void work() throws Exception {
            for (int stream = 0; stream < 400; stream++) {
                Span span = fixed ? new Span() : spanByStream.computeIfAbsent(stream, id -> new Span());
                times(2, () -> span.logs.add(Collections.singletonMap("event", "sent message " + serial++)));
                if (fixed) unreported.add(span);
                if (unreported.size() > 100) unreported.remove();
            }
        }
    }

    static Scenario scenario;

    public static void main(String[] args) throws Exception {
        fixed = args[1].equals("fixed");
        scenario = (Scenario) Class.forName("ReportedLeaks$" + args[0]).getDeclaredConstructor().newInstance();
        Commands.serve(command -> {
            scenario.work();
            return ++round;
        });
    }
}
