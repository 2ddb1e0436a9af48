import java.util.HashMap;
import java.util.Map;

/** The program of docs/guides/tutorial.md. It serves customers until it is ended, and it has a leak. */
public final class Shop {
    static final class Order {
        final byte[] receipt = new byte[300];
        boolean isPaid;
    }

    static final Map<String, Order> OPEN_ORDERS = new HashMap<>();
    private static int customers;

    static void serveCustomer() {
        String number = "order-" + ++customers;
        Order order = new Order();
        OPEN_ORDERS.put(number, order);
        order.isPaid = true;
    }

    public static void main(String[] args) throws InterruptedException {
        while (true) {
            serveCustomer();
            Thread.sleep(1);
        }
    }
}
