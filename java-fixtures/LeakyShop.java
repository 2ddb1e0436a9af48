import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The demo. Products stay, carts come and go, and sessions are never removed. It runs {@code args[0]} seconds. */
public final class LeakyShop {
    static final class Product {}

    static final class Cart {
        final List<Product> items = new ArrayList<>();
    }

    static final class Session {
        final byte[] token = new byte[256];
    }

    static final List<Product> CATALOG = new ArrayList<>();
    static final Deque<Cart> OPEN_CARTS = new ArrayDeque<>();
    static final Map<Integer, Session> SESSIONS = new HashMap<>();

    static void serve(int visitor) {
        SESSIONS.put(visitor, new Session());
        Cart cart = new Cart();
        cart.items.add(CATALOG.get(visitor % CATALOG.size()));
        OPEN_CARTS.add(cart);
        if (OPEN_CARTS.size() > 300) OPEN_CARTS.remove();
    }

    public static void main(String[] args) throws InterruptedException {
        for (int i = 0; i < 5000; i++) CATALOG.add(new Product());
        long end = System.currentTimeMillis() + 1000L * Integer.parseInt(args[0]);
        for (int visitor = 0; System.currentTimeMillis() < end; visitor++) {
            serve(visitor);
            Thread.sleep(1);
        }
    }
}
