import java.lang.ref.SoftReference;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.*;
import java.util.*;
import java.util.concurrent.*;

/**
 * Every kind of collection and value, and some waste. Given a number, it answers with what the JDK itself prints for that one of
 * CASES, such as {@code a=1;b=2}, or with {@code end}.
 */
public final class Contents {
    static final class Case {
        final int number;
        final Object subject;

        Case(int number, Object subject) {
            this.number = number;
            this.subject = subject;
        }
    }

    static final class Thumbnails {
        final Map<Integer, SoftReference<byte[]>> images = new HashMap<>();
    }

    static final class Textures {
        final List<ByteBuffer> loaded = new ArrayList<>();
    }

    static final class Row {
        final int[] defaults = new int[500];
        final long[] unused = new long[1000];
        final Object[] slots = new Object[100];
        final Long total;

        Row(int number) {
            Arrays.fill(defaults, 7);
            slots[0] = this;
            total = 1000L + number;
        }
    }

    /** Collides, so that a bucket becomes a tree. */
    static final String[] COLLIDING = new String[16];

    static final List<Case> CASES = new ArrayList<>();
    static final Thumbnails THUMBNAILS = new Thumbnails();
    static final Textures TEXTURES = new Textures();
    static final List<Row> ROWS = new ArrayList<>();
    static final ByteBuffer MESSAGE = ByteBuffer.wrap("say hello".getBytes());
    static final ThreadLocal<int[]> SCRATCH = ThreadLocal.withInitial(() -> new int[100_000]);

    static void add(Object subject) {
        CASES.add(new Case(CASES.size(), subject));
    }

    static void fill(Collection<Object> collection, Object... more) {
        for (int i = 0; i < 20; i++) collection.add("e" + i);
        collection.remove("e0");
        collection.remove("e7");
        Collections.addAll(collection, more);
        add(collection);
    }

    static void fill(Map<Object, Object> map, Object... moreKeys) {
        for (String key : COLLIDING) map.put(key, key.length() + map.size());
        for (int i = 0; i < 70; i++) map.put(("k" + i).intern(), i);
        map.remove("k3");
        for (Object key : moreKeys) map.put(key, null);
        add(map);
    }

    static void addFactory(Class<?> type, Object... arguments) throws Exception {
        Class<?>[] types = new Class<?>[arguments.length];
        Arrays.fill(types, Object.class);
        if (!System.getProperty("java.version").startsWith("1.")) add(type.getMethod("of", types).invoke(null, arguments));
    }

    static void addCollections() throws Exception {
        for (int i = 0; i < 16; i++) COLLIDING[i] = Integer.toBinaryString(16 + i).replace("0", "Aa").replace("1", "BB");
        fill(new ArrayList<>(), null, "x", null);
        fill(new LinkedList<>(), null, "x");
        fill(new Stack<>());
        fill(new CopyOnWriteArrayList<>());
        fill(new CopyOnWriteArraySet<>());
        fill(new PriorityQueue<>());
        fill(new PriorityBlockingQueue<>());
        fill(new ArrayBlockingQueue<>(20), "x", "y");
        fill(new ConcurrentLinkedQueue<>());
        fill(new ConcurrentLinkedDeque<>());
        fill(new LinkedBlockingQueue<>());
        fill(new LinkedBlockingDeque<>());
        fill(new LinkedTransferQueue<>());
        fill(new HashSet<>(), null, "x");
        fill(new LinkedHashSet<>());
        fill(new TreeSet<>());
        fill(new ConcurrentSkipListSet<>());
        fill(ConcurrentHashMap.newKeySet());
        fill(Collections.synchronizedList(new ArrayList<>()));
        fill(Collections.checkedSet(Collections.newSetFromMap(new TreeMap<>()), Object.class));
        fill(new HashMap<>(), null, "x");
        fill(new LinkedHashMap<>(), null, "x");
        fill(new WeakHashMap<>(), null, "x");
        fill(new IdentityHashMap<>(), null, "x");
        fill(new Hashtable<>());
        fill(new Properties());
        fill(new TreeMap<>());
        fill(new ConcurrentHashMap<>());
        fill(new ConcurrentSkipListMap<>());
        fill(Collections.synchronizedMap(new HashMap<>()));
        for (Deque<Object> deque : Arrays.<Deque<Object>>asList(new ArrayDeque<>(), new ConcurrentLinkedDeque<>())) {
            fill(deque);
            deque.addFirst("first");
        }
        Map<Object, Object> small = new HashMap<>(Collections.singletonMap("one", 1));
        for (Object each : new Object[] {small.keySet(), small.values(), Collections.unmodifiableMap(small), Arrays.asList(1, null, 3),
                new ArrayList<>(Arrays.asList(1, 2, 3, 4, 5)).subList(1, 4).subList(1, 3), Collections.singletonList(1),
                Collections.singleton(2), Collections.singletonMap(3, 4), Collections.nCopies(3, "n"), Collections.emptyList(),
                EnumSet.of(DayOfWeek.MONDAY, DayOfWeek.SUNDAY), EnumSet.of(Character.UnicodeScript.LATIN, Character.UnicodeScript.UNKNOWN),
                new EnumMap<>(Collections.singletonMap(Month.MAY, 5))}) add(each);
        List<Object> three = new ArrayList<>(Arrays.asList(1, 2, 3));
        add(new TreeSet<>(three).descendingSet());
        Map<Object, Object> two = new LinkedHashMap<>(small);
        two.put("two", 2);
        Object[][] reversible = {{List.class, three}, {List.class, new LinkedList<>(three)}, {Deque.class, new ArrayDeque<>(three)},
            {LinkedHashSet.class, new LinkedHashSet<>(three)}, {LinkedHashMap.class, two}};
        for (Object[] each : reversible) {
            for (java.lang.reflect.Method method : ((Class<?>) each[0]).getDeclaredMethods()) {
                if (method.getName().equals("reversed") && !method.isBridge()) add(method.invoke(each[1]));
            }
        }
        addFactory(List.class, "a");
        addFactory(List.class, "a", "b");
        addFactory(List.class, "a", "b", "c");
        addFactory(Set.class, "a", "b", "c");
        addFactory(Map.class, "a", 1);
        addFactory(Map.class, "a", 1, "b", 2);
    }

    /** Neither has worked out its time since it was set. */
    static final Object[] UNSETTLED = {new GregorianCalendar(2020, Calendar.FEBRUARY, 2, 3, 4, 5), new Date(0), 'é'};

    @SuppressWarnings("deprecation")
    static void addValues() {
        ((Date) UNSETTLED[1]).setYear(100);
        Instant moment = Instant.parse("2024-02-29T10:15:30.250Z");
        add(Arrays.asList("é世", 42L, 1.5, true, TimeUnit.DAYS, moment, new Date(moment.toEpochMilli()), LocalDate.of(2024, 2, 9),
                LocalTime.of(9, 5), LocalDateTime.of(2024, 2, 29, 10, 15, 30), moment.atZone(ZoneId.of("Europe/Oslo")),
                moment.atOffset(ZoneOffset.ofHours(-3)), Duration.ofMillis(1500), new UUID(1, 2), new BigDecimal("-0.0125"),
                new BigDecimal("123456789012345678901234567890.12"), BigInteger.TEN.pow(30), new StringBuilder("built"),
                java.nio.file.Paths.get("/srv/shop")));
    }

    /** Where a collection has no order, its line begins with a star and is sorted. */
    static String line(Object subject) {
        List<String> parts = new ArrayList<>();
        for (Object each : subject instanceof Map ? ((Map<?, ?>) subject).entrySet() : (Collection<?>) subject) {
            parts.add(each instanceof Date ? ((Date) each).toInstant().toString() : String.valueOf(each).replace("\"", ""));
        }
        boolean hasOrder = !subject.getClass().getName().matches(".*([.]Hash|WeakHash|ConcurrentHash|Properties|SynchronizedMap|[pt]N$).*");
        if (!hasOrder) Collections.sort(parts);
        return (hasOrder ? "" : "*") + String.join(";", parts);
    }

    static void hold() {
        byte[] upload = new byte[700_000];
        SCRATCH.get();
        while (upload[0] == 0) java.util.concurrent.locks.LockSupport.park();
    }

    public static void main(String[] args) throws Exception {
        System.setOut(new java.io.PrintStream(System.out, true, "UTF-8"));
        addCollections();
        addValues();
        for (int i = 0; i < 40; i++) THUMBNAILS.images.put(i, new SoftReference<>(new byte[100_000 - 16]));
        for (int i = 0; i < 3; i++) TEXTURES.loaded.add(ByteBuffer.allocateDirect(1 << 16));
        TEXTURES.loaded.add(TEXTURES.loaded.get(0).slice());
        for (int i = 0; i < 10; i++) ROWS.add(new Row(i));
        for (int i = 1; i <= 3; i++) {
            Thread holder = Commands.daemon("holder-" + i, Contents::hold);
            while (holder.getState() != Thread.State.WAITING) Thread.sleep(1);
        }
        Commands.serve(number -> Integer.parseInt(number) < CASES.size() ? line(CASES.get(Integer.parseInt(number)).subject) : "end");
    }
}
