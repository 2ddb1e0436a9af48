import static heaplapse.LeakCheck.assertNoLeak;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The leak assertion in JUnit 5. */
final class EventBusTest {
    static final class EventBus {
        final List<Screen> subscribers = new ArrayList<>();
    }

    static final class Screen implements AutoCloseable {
        private final EventBus bus;

        Screen(EventBus bus) {
            this.bus = bus;
            bus.subscribers.add(this);
        }

        @Override
        public void close() {
            bus.subscribers.remove(this);
        }
    }

    private final EventBus bus = new EventBus();

    @Test
    void aScreenThatIsClosedLeavesNothing() {
        assertNoLeak(() -> new Screen(bus).close());
    }

    @Test
    void aScreenThatIsNotClosedLeaks() {
        AssertionError failure = assertThrows(AssertionError.class, () -> assertNoLeak(() -> new Screen(bus)));
        assertTrue(failure.getMessage().contains("EventBus.subscribers -> ArrayList[*] -> EventBusTest$Screen"), failure::getMessage);
    }
}
