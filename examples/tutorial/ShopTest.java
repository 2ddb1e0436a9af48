import static heaplapse.LeakCheck.assertNoLeak;

/** It has a main method so that it needs no test framework. The same call works in a JUnit test. */
public final class ShopTest {
    public static void main(String[] args) {
        assertNoLeak(Shop::serveCustomer);
        System.out.println("Serving a customer leaves nothing behind");
    }
}
